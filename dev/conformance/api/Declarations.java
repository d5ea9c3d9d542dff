import java.io.IOException;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kotlin.metadata.*;
import kotlin.metadata.jvm.*;
import org.objectweb.asm.*;
import org.objectweb.asm.tree.*;

/**
 * Prints the public declarations of the classes whose paths match a pattern, and of their ancestors, as Kotlin sees
 * them. The arguments are the pattern, then JARs and AARs. `src/declarations.rs` describes the columns.
 */
public class Declarations {
    static final Map<String, Path> files = new TreeMap<>();
    static final Set<String> printed = new HashSet<>();
    static final StringBuilder output = new StringBuilder();

    public static void main(String[] arguments) throws IOException {
        var wanted = Pattern.compile(arguments[0]).asMatchPredicate();
        var roots = new ArrayList<>(List.of(Path.of(URI.create("jrt:/java.base"))));
        for (var archive : List.of(arguments).subList(1, arguments.length)) {
            var root = FileSystems.newFileSystem(Path.of(archive)).getPath("/");
            var inner = root.resolve("classes.jar");
            roots.add(Files.exists(inner) ? FileSystems.newFileSystem(inner).getPath("/") : root);
        }

        // Two artifacts may have different classes of one name, as `-jvm` and `-android` do.
        var chosen = new ArrayList<Path>();
        for (var root : roots) {
            try (var paths = Files.walk(root)) {
                paths.filter(path -> path.toString().endsWith(".class")).forEach(path -> {
                    var name = root.relativize(path).toString().replace(".class", "");
                    files.putIfAbsent(name, path);
                    if (!wanted.test(name)) return;
                    chosen.add(path);
                    printed.add(name);
                });
            }
        }
        for (var path : chosen) print(path);
        System.out.print(output);
    }

    static void print(Path file) throws IOException {
        var node = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(node, ClassReader.SKIP_CODE);
        var supertypes = new ArrayList<>(node.interfaces);
        if (node.superName != null) supertypes.add(node.superName);
        for (var name : supertypes) if (files.containsKey(name) && printed.add(name)) print(files.get(name));

        var metadata = metadata(node);
        var parent = node.name.substring(0, Math.max(0, node.name.lastIndexOf('/')));
        var topLevel = metadata instanceof KotlinClassMetadata.FileFacade it ? it.getKmPackage()
            : metadata instanceof KotlinClassMetadata.MultiFileClassPart it ? it.getKmPackage() : null;
        if (topLevel != null) kotlinMembers(parent, topLevel, node);
        if (!has(node.access, Opcodes.ACC_PUBLIC)) return;
        if (isHidden(node.visibleAnnotations, node.invisibleAnnotations)) return;

        var kind = has(node.access, Opcodes.ACC_ANNOTATION) ? "annotation"
            : has(node.access, Opcodes.ACC_INTERFACE) ? "interface"
            : has(node.access, Opcodes.ACC_ABSTRACT) ? "abstract" : "class";
        if (metadata instanceof KotlinClassMetadata.Class it) {
            var type = it.getKmClass();
            if (Attributes.getVisibility(type) != Visibility.PUBLIC) return;
            if (Attributes.getKind(type).name().endsWith("OBJECT")) kind = "object";
            for (var constructor : type.getConstructors()) {
                if (Attributes.getVisibility(constructor) != Visibility.PUBLIC) continue;
                row(node.name, "constructor", "", "", "", parameters(constructor.getValueParameters()));
            }
            kotlinMembers(node.name, type, node);
        } else if (metadata == null) {
            javaMembers(node);
        } else {
            return;
        }
        var dot = Math.max(node.name.lastIndexOf('/'), node.name.lastIndexOf('$'));
        row(node.name.substring(0, dot), kind, node.name.substring(dot + 1), "", "", supertypes.stream());
    }

    static void kotlinMembers(String owner, KmDeclarationContainer container, ClassNode node) {
        for (var it : container.getFunctions()) {
            var signature = String.valueOf(JvmExtensionsKt.getSignature(it));
            var methods = node.methods.stream().filter(method -> signature.equals(method.name + method.desc));
            if (methods.anyMatch(method -> isHidden(method.visibleAnnotations, method.invisibleAnnotations))) continue;
            if (Attributes.getVisibility(it) != Visibility.PUBLIC) continue;
            var receiver = name(it.getReceiverParameterType());
            row(owner, "fun", it.getName(), receiver, name(it.getReturnType()), parameters(it.getValueParameters()));
        }
        for (var it : container.getProperties()) {
            if (Attributes.getVisibility(it) != Visibility.PUBLIC) continue;
            row(owner, "val", it.getName(), name(it.getReceiverParameterType()), name(it.getReturnType()), Stream.of());
        }
        for (var it : container.getTypeAliases()) {
            row(owner, "typealias", it.getName(), "", name(it.getExpandedType()), Stream.of());
        }
    }

    /** A static goes into a companion, and a getter is a property too. */
    static void javaMembers(ClassNode node) {
        if (has(node.access, Opcodes.ACC_ANNOTATION)) {
            var elements = node.methods.stream().map(it -> it.name + ":" + Type.getReturnType(it.desc).getClassName());
            row(node.name, "constructor", "", "", "", elements);
        }
        for (var method : node.methods) {
            if (!has(method.access, Opcodes.ACC_PUBLIC) || has(method.access, Opcodes.ACC_SYNTHETIC)) continue;
            var owner = node.name + (has(method.access, Opcodes.ACC_STATIC) ? ".Companion" : "");
            var result = Type.getReturnType(method.desc).getClassName();
            var parameters = Stream.of(Type.getArgumentTypes(method.desc)).map(Type::getClassName);
            if (method.name.equals("<init>")) row(owner, "constructor", "", "", "", parameters);
            else row(owner, "fun", method.name, "", result, parameters);
            if (method.name.matches("get[A-Z].*") && method.desc.startsWith("()")) {
                var property = Character.toLowerCase(method.name.charAt(3)) + method.name.substring(4);
                row(owner, "val", property, "", result, Stream.of());
            }
        }
    }

    @SuppressWarnings("unchecked")
    static KotlinClassMetadata metadata(ClassNode node) {
        for (var annotation : Objects.requireNonNullElse(node.visibleAnnotations, List.<AnnotationNode>of())) {
            if (!annotation.desc.equals("Lkotlin/Metadata;")) continue;
            var values = new HashMap<Object, Object>(Map.of("d1", List.of(), "d2", List.of()));
            for (int i = 0; i < annotation.values.size(); i += 2) {
                values.put(annotation.values.get(i), annotation.values.get(i + 1));
            }
            var version = ((List<Integer>) values.get("mv")).stream().mapToInt(it -> it).toArray();
            var data = ((List<String>) values.get("d1")).toArray(String[]::new);
            var strings = ((List<String>) values.get("d2")).toArray(String[]::new);
            return KotlinClassMetadata.readLenient(JvmMetadataUtil.Metadata(
                (Integer) values.get("k"), version, data, strings, null, null, (Integer) values.get("xi")));
        }
        return null;
    }

    /** Whether it is Koin's internal API, or deprecated so that no source can name it. */
    static boolean isHidden(List<AnnotationNode> visible, List<AnnotationNode> invisible) {
        return Stream.of(visible, invisible).filter(Objects::nonNull).flatMap(List::stream).anyMatch(it ->
            it.desc.endsWith("/KoinInternalApi;") || it.desc.equals("Lkotlin/Deprecated;")
                && it.values.stream().anyMatch(value -> value instanceof String[] level && level[1].equals("HIDDEN")));
    }

    static boolean has(int flags, int flag) {
        return (flags & flag) != 0;
    }

    static Stream<String> parameters(List<KmValueParameter> parameters) {
        return parameters.stream().map(it -> it.getName() + ":" + name(it.getType()));
    }

    /** A type parameter is erased, as in Java. */
    static String name(KmType type) {
        return type == null ? "" : type.getClassifier() instanceof KmClassifier.Class it ? it.getName() : "kotlin/Any";
    }

    static void row(String owner, String kind, String name, String receiver, String result, Stream<String> types) {
        var columns = String.join("\t", owner, kind, name, receiver, result, String.join(" ", types.toList()));
        output.append(columns.replace('/', '.').replace('$', '.')).append('\n');
    }
}
