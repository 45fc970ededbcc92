package cloom;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An OpenCL device. Asking for one throws a {@link CloomException}, with the cure, if there is none. */
public final class Device {
    final int index;

    Device(int index) { this.index = index; }

    /** Where new images go: the best device, unless {@link #setDefault} or CLOOM_DEVICE names another. */
    public static Device getDefault() { return new Device(Native.selectDevice(null)); }

    /** Sets where new images go, for the whole process. */
    public static void setDefault(Device device) { Native.setDefault(device.index); }

    /** The best device that matches a selector such as "gpu" or "mali". */
    public static Device select(String selector) {
        return new Device(Native.selectDevice(Native.bytes(selector)));
    }

    /** Every usable device, best first. */
    public static List<Device> all() {
        List<Device> all = new ArrayList<>();
        for (int i = 0; i < Native.countDevices(); ++i) all.add(new Device(i));
        return all;
    }

    /** The name that its driver gives it. */
    public String getName() { return facts().get(0); }

    /** The name of its OpenCL platform. */
    public String getPlatform() { return facts().get(1); }

    /** Its maker. */
    public String getVendor() { return facts().get(2); }

    /** "gpu", "accelerator" or "cpu". */
    public String getType() { return facts().get(3); }

    /** The version of OpenCL that it has. */
    public String getVersion() { return facts().get(4); }

    /** The version of its driver. */
    public String getDriverVersion() { return facts().get(5); }

    /** The OpenCL extensions that it has. */
    public List<String> getExtensions() {
        List<String> facts = facts();
        return facts.subList(6, facts.size() - 1);
    }

    /** Whether the other is the same device. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Device && ((Device) other).index == index;
    }

    /** It agrees with {@link #equals}. */
    @Override
    public int hashCode() {
        return index;
    }

    /** Its name. */
    @Override
    public String toString() {
        return getName();
    }

    private List<String> facts() {
        return Arrays.asList(Native.text(Native.describeDevice(index)).split("\0", -1));
    }
}
