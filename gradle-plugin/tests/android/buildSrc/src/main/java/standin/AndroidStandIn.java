package standin;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import kotlin.Pair;
import kotlin.jvm.functions.Function1;
import org.gradle.api.Action;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;

/**
 * The part of the Android plugin's variant API that koinlint calls, with built-in Kotlin. It compiles nothing:
 * {@code assembleFreeDebug} prints the generated files that the compiler would get.
 */
public final class AndroidStandIn implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        Android android = new Android();
        Components components = new Components();
        project.getPluginManager().apply("base");
        project.getPluginManager().apply("jvm-ecosystem");
        project.getExtensions().add("android", android);
        project.getExtensions().add("androidComponents", components);
        project.getConfigurations().create("paidImplementation");
        project.afterEvaluate(evaluated -> android.flavors.forEach(flavor -> {
            Component variant = new Component(project, flavor, "");
            components.callbacks.forEach(callback -> callback.execute(variant));
        }));
    }

    /** The {@code android} block. */
    public static final class Android {
        private final List<String> flavors = new ArrayList<>();

        public void productFlavors(Action<Android> action) {
            action.execute(this);
        }

        public void create(String flavor) {
            flavors.add(flavor);
        }
    }

    /** {@code AndroidComponentsExtension}, and its {@code VariantSelector}. */
    public static final class Components {
        private final List<Action<Component>> callbacks = new ArrayList<>();

        public Components selector() {
            return this;
        }

        public Components all() {
            return this;
        }

        public void onVariants(Components selector, Action<Component> callback) {
            callbacks.add(callback);
        }
    }

    /** A {@code Variant} or its {@code UnitTest}, with its {@code Sources} and their Kotlin folders. */
    public static final class Component {
        private final Project project;
        private final String flavor;
        private final String kind;
        private final ConfigurableFileCollection generated;
        private final List<Component> nested;

        Component(Project project, String flavor, String kind) {
            this.project = project;
            this.flavor = flavor;
            this.kind = kind;
            this.nested = kind.isEmpty() ? List.of(new Component(project, flavor, "UnitTest")) : List.of();
            ConfigurableFileCollection files = project.files();
            this.generated = files;
            project.getConfigurations().create(getName() + "Classpath").extendsFrom(
                project.getConfigurations().named((flavor + "Implementation")::equals).toArray(Configuration[]::new));
            String name = "assemble" + Character.toUpperCase(flavor.charAt(0)) + getName().substring(1);
            project.getTasks().register(name, task -> {
                task.getInputs().files(files);
                task.doLast(running -> files.getAsFileTree().forEach(file -> print(running, file)));
            });
        }

        private static void print(Task task, File file) {
            task.getLogger().lifecycle("{} compiles {}", task.getName(), file.getName());
        }

        public String getName() {
            return flavor + "Debug" + kind;
        }

        public String getFlavorName() {
            return flavor;
        }

        public String getBuildType() {
            return "debug";
        }

        public List<Pair<String, String>> getProductFlavors() {
            return List.of(new Pair<>("price", flavor));
        }

        public List<Component> getNestedComponents() {
            return nested;
        }

        public Configuration getRuntimeConfiguration() {
            return project.getConfigurations().getByName(getName() + "Classpath");
        }

        public Component getSources() {
            return this;
        }

        public Component getKotlin() {
            return this;
        }

        public Provider<List<Directory>> getStatic() {
            Directory folder = project.getLayout().getProjectDirectory().dir(kind.isEmpty() ? "src/main" : "src/test");
            return project.provider(() -> List.of(folder.dir("java"), folder.dir("kotlin")));
        }

        /** The Android plugin chooses the task's output folder. */
        public <T extends Task> void addGeneratedSourceDirectory(
                TaskProvider<T> task, Function1<T, DirectoryProperty> wiredWith) {
            task.configure(it -> wiredWith.invoke(it)
                .convention(project.getLayout().getBuildDirectory().dir("generated/" + it.getName())));
            generated.from(task.flatMap(wiredWith::invoke));
        }
    }
}
