package io.koinlint.gradle;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.gradle.api.GradleException;

/** Calls the Kotlin and Android plugins by name, so that this plugin depends on no version of theirs. */
final class Reflect {
    private Reflect() {
    }

    static Object call(Object owner, String name, Object... arguments) {
        try {
            Method method = Arrays.stream(owner.getClass().getMethods())
                .filter(it -> it.getName().equals(name) && accepts(it, arguments))
                .findFirst()
                .orElseThrow(NoSuchMethodException::new);
            method.trySetAccessible();
            return method.invoke(owner, arguments);
        } catch (ReflectiveOperationException error) {
            throw new GradleException("koinlint does not support this version of the Kotlin or Android plugin: `"
                + name + "` of " + owner.getClass().getName() + " failed.", error);
        }
    }

    private static boolean accepts(Method method, Object[] arguments) {
        Class<?>[] types = method.getParameterTypes();
        boolean fits = types.length == arguments.length;
        for (int index = 0; fits && index < types.length; index++) {
            fits = types[index].isInstance(arguments[index]);
        }
        return fits;
    }
}
