import java.lang.reflect.Field;
import java.net.InetAddress;

/**
 * Runs a main class with the JDK's address for "every interface" set to 127.0.0.1. Presto opens a Thrift port and a JMX
 * port on that address, and has no setting for either.
 */
public class OnLoopback {
    public static void main(String[] args) throws Exception {
        Field implField = InetAddress.class.getDeclaredField("impl");
        implField.setAccessible(true);
        Object impl = implField.get(null);
        Field any = impl.getClass().getDeclaredField("anyLocalAddress");
        any.setAccessible(true);
        any.set(impl, InetAddress.getByName("127.0.0.1"));
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
}
