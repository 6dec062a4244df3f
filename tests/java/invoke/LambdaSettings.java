// The class library's settings for lambda classes take effect: this one gives a stateless lambda a static field.
// flags: -Djdk.internal.lambda.disableEagerInitialization=true
import java.lang.reflect.Field;

public class LambdaSettings {
    public static void main(String[] args) {
        Runnable lambda = () -> System.out.println("ran");
        lambda.run();
        for (Field field : lambda.getClass().getDeclaredFields())
            System.out.println(field.getName());
    }
}
