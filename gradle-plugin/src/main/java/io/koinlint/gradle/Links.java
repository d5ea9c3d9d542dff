package io.koinlint.gradle;

import java.io.File;
import java.util.Map;

/** Places in the form of the Kotlin compiler's messages, which IntelliJ IDEA and Android Studio turn into links. */
final class Links {
    private Links() {
    }

    /** For an object of the binary's JSON that has a place and a message. */
    static String describe(File root, Map<?, ?> object) {
        String message = object.get("message").toString().replaceAll("\\p{Cntrl}", " ");
        return uri(file(root, object)) + ":" + object.get("line") + ":" + object.get("column") + " " + message;
    }

    static File file(File root, Map<?, ?> object) {
        return new File(root, object.get("file").toString());
    }

    static String uri(File file) {
        return "file://" + file.toURI().normalize().toASCIIString().substring("file:".length());
    }
}
