package cloom;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An object of the library. One that is never closed is freed some time after the collector finds it. */
abstract class Handle implements AutoCloseable {
    // Android has java.lang.ref.Cleaner only from version 13 on.
    private static final ReferenceQueue<Handle> UNREACHABLE = new ReferenceQueue<>();
    private static final Set<Remains> OPEN = Collections.newSetFromMap(new ConcurrentHashMap<>());

    private static final class Remains extends PhantomReference<Handle> {
        private final long id;

        Remains(Handle handle) {
            super(handle, UNREACHABLE);
            id = handle.id;
        }

        void free() {
            if (OPEN.remove(this)) Native.release(id);
        }
    }

    private final long id;
    private final Remains remains;

    Handle(long id) {
        this.id = id;
        remains = new Remains(this);
        OPEN.add(remains);
        for (Object found; (found = UNREACHABLE.poll()) != null;) ((Remains) found).free();
    }

    /** Frees it. What was made from it stays valid, and closing twice does no harm. */
    @Override
    public void close() {
        remains.free();
    }
}
