package cloom;

/** A mistake in a call, a pipeline or an operator: trying again will not help. */
public final class UsageException extends CloomException {
    private static final long serialVersionUID = 1;

    UsageException(String message) { super(message); }
}
