package cloom;

/** A failure of a device or a driver. */
public class CloomException extends RuntimeException {
    private static final long serialVersionUID = 1;

    CloomException(String message) { super(message); }
}
