//! The generated functions, as each compilation needs them.

use std::collections::BTreeMap;

use extractor::Name;

use super::context::{Context, Home};
use super::definitions::Registration;
use super::kotlin::{self, MODULE, block, identifier, mention, qualified};
use super::ksp;
use super::placement::{Function, Variant};
use super::references::ModuleClass;
use crate::rows::GeneratedBridge;

/// A JVM method holds 64 KB of code and a class 65,535 constants, so a larger module is split into files.
const DEFINITIONS_PER_FILE: usize = 200;

/// One module in one compilation.
pub struct Contents<'k> {
    context: &'k Context<'k>,
    compilation: i32,
    project: Name,
    module: Name,
    bodies: Vec<Name>,
}

pub fn functions(context: &Context) -> Vec<Function> {
    let mut bodies = BTreeMap::<_, Vec<_>>::new();
    for row in context.db.generates().iter() {
        bodies.entry((row.name.as_str(), row.compilation)).or_default().push(row.body);
    }
    let mut functions = Vec::new();
    for ((module, compilation), mut bodies) in bodies {
        bodies.sort_unstable_by_key(|body| body.as_str());
        let layout = context.analysis.workspace.layout();
        let project = layout.projects[layout.compilations[compilation as usize].project.0 as usize].name;
        functions.extend(Contents { context, compilation, project, module: Name::new(module), bodies }.functions());
    }
    functions.extend(context.db.generated_bridge().iter().filter_map(|row| definition_bridge(context, row)));
    functions
}

/// `fun Module.defineX()`, by which another project's scan registers a definition.
fn definition_bridge(context: &Context, row: GeneratedBridge) -> Option<Function> {
    let (definition, (package, function)) = (row.definition, kotlin::split(row.bridge.as_str()));
    let mut variant = Variant::new(row.compilation, context.home(definition)?);
    let statements = statements(vec![Registration::new(context, definition)], &mut variant);
    variant.body = block("", &statements);
    let signature = format!("fun {MODULE}.{}()", identifier(function));
    Some(Function { subject: definition, package, file: function.to_owned(), is_internal: false, signature, variant })
}

/// The root's definitions, and then a block for each scope.
fn statements(registrations: Vec<Registration>, variant: &mut Variant) -> Vec<String> {
    let mut scopes = BTreeMap::<_, Vec<_>>::new();
    for registration in registrations {
        variant.needs.extend(registration.needs);
        variant.is_platform_made |= registration.is_platform_made;
        scopes.entry(registration.scope).or_default().push(registration.code);
    }
    let blocks = scopes.into_iter().flat_map(|(scope, statements)| match scope {
        Some(scope) => vec![block(&scope, &statements)],
        None => statements,
    });
    blocks.collect()
}

impl Contents<'_> {
    fn functions(&self) -> Vec<Function> {
        let context = self.context;
        for &body in &self.bodies {
            context.report_obstacles(body);
            for row in context.db.hole().with_body(body) {
                context.refuse(row.hole, "a module or a scanned package that is named here is outside the sources");
            }
        }
        let classes = self.bodies.iter().filter_map(|&body| ModuleClass::of_body(context, body));
        let names = &context.analysis.workspace.layout().compilations[self.compilation as usize].set_names[0];
        let Some(class) = classes.max_by_key(|class| names.iter().position(|set| set == class.home.source_set)) else {
            let source_set = Name::new(names.last().map_or("", String::as_str)).as_str();
            return self.default_module(Home { project: self.project, source_set });
        };
        let mut functions = match context.is(class.body, "application") {
            true => vec![self.module_list(class)],
            false => [self.module_function(class)].into_iter().chain(self.module_bridge(class)).collect(),
        };
        if context.is(class.body, "ksp") {
            functions.extend(ksp::accessors(context, class, self.compilation));
        }
        functions
    }

    fn function(&self, class: ModuleClass, file: String, signature: String, variant: Variant) -> Function {
        let is_internal = self.context.is(class.body, "internal");
        Function { subject: class.body, package: class.package, file, is_internal, signature, variant }
    }

    /// `fun M.module(): Module`.
    fn module_function(&self, class: ModuleClass) -> Function {
        let mut variant = Variant::new(self.compilation, class.home);
        let (file, receiver) = (class.flat_name(), mention(class.class));
        let statements = self.module_statements(&file, Some(&receiver), &mut variant);
        let is_eager = self.bodies.iter().any(|&body| self.context.is(body, "eager"));
        let header = mention("org.koin.dsl.module") + if is_eager { "(createdAtStart = true)" } else { "" };
        let module = block(&header, &statements);
        variant.body = match self.definitions().iter().any(|&it| self.context.recipe(it).0 == "member") {
            true => block("", &["val owner = this".to_owned(), format!("return {module}")]),
            false => format!(" = {module}"),
        };
        self.function(class, file, format!("fun {receiver}.module(): {MODULE}"), variant)
    }

    fn default_module(&self, home: Home) -> Vec<Function> {
        let mut variant = Variant::new(self.compilation, home);
        let file = ksp::default_module_file(self.project);
        let statements = self.module_statements(&file, None, &mut variant);
        ksp::default_module(
            self.context,
            self.bodies[0],
            file,
            &block(&mention("org.koin.dsl.module"), &statements),
            variant,
        )
    }

    /// A public function that makes an `internal` class's module, which other projects may discover.
    fn module_bridge(&self, class: ModuleClass) -> Option<Function> {
        let context = self.context;
        let is_discoverable = context.db.configuration_label().with_name(self.module).next().is_some();
        (is_discoverable && context.is(class.body, "internal")).then(|| {
            let mut variant = Variant::new(self.compilation, class.home);
            variant.body = format!(" = {}", class.call(context, class.body, self.project));
            variant.is_platform_made = context.is(class.body, "platform-made");
            let signature = format!("fun {}(): {MODULE}", identifier(&class.bridge_name()));
            Function { is_internal: false, ..self.function(class, class.bridge_name(), signature, variant) }
        })
    }

    /// The function that lists the modules of a typed start.
    fn module_list(&self, class: ModuleClass) -> Function {
        let mut variant = Variant::new(self.compilation, class.home);
        variant.body = format!(" = {}", kotlin::list("listOf", &self.includes(&mut variant)));
        let list = mention("kotlin.collections.List");
        let signature = format!("fun {}(): {list}<{MODULE}>", identifier(&class.list_name()));
        Function { is_internal: true, ..self.function(class, class.list_name(), signature, variant) }
    }

    /// The includes and the definitions. A large module's definitions go to the variant's parts.
    fn module_statements(&self, file: &str, owner: Option<&str>, variant: &mut Variant) -> Vec<String> {
        let includes = self.includes(variant);
        let mut all = Vec::from_iter((!includes.is_empty()).then(|| kotlin::list("includes", &includes)));
        let definitions = self.definitions();
        let is_split = definitions.len() > DEFINITIONS_PER_FILE;
        for (number, chunk) in (1..).zip(definitions.chunks(DEFINITIONS_PER_FILE)) {
            let statements = statements(chunk.iter().map(|&it| self.registration(it)).collect(), variant);
            if !is_split {
                all.extend(statements);
                continue;
            }
            let owner = owner.filter(|_| chunk.iter().any(|&it| self.context.recipe(it).0 == "member"));
            let (parameter, argument) = owner.map(|class| (format!("owner: {class}"), "owner")).unwrap_or_default();
            let part = identifier(&format!("define{file}Part{number}"));
            variant.parts.push(block(&format!("internal fun {MODULE}.{part}({parameter})"), &statements));
            all.push(format!("{part}({argument})"));
        }
        all
    }

    /// The plugin's order: the project's own before its dependencies', shared source sets first, and then by file.
    fn source_order(&self, subject: Name) -> impl Ord + use<'_> {
        let layout = self.context.analysis.workspace.layout();
        let sets = &layout.compilations[self.compilation as usize].source_sets;
        let home = self.context.home(subject);
        let sets = || sets.iter().map(|set| &layout.source_sets[set.0 as usize]);
        let is_of_project = |set: &&_| {
            let set: &extractor::build::SourceSet = set;
            home.is_some_and(|home| layout.projects[set.project.0 as usize].name == home.project)
        };
        let depth =
            sets().filter(is_of_project).position(|set| home.is_some_and(|it| it.source_set == set.name.as_str()));
        (sets().position(|set| is_of_project(&set)), std::cmp::Reverse(depth), self.context.source_order(subject))
    }

    /// Scanned classes, then the module's own functions, then scanned functions. The last of a key wins.
    fn definitions(&self) -> Vec<Name> {
        let rows = self.context.db.generated_definition().with_name(self.module);
        let mut definitions: Vec<_> =
            rows.filter(|row| row.compilation == self.compilation).map(|row| row.definition).collect();
        definitions.sort_by_cached_key(|&definition| {
            let group = match self.context.recipe(definition).0 {
                "class" | "object" => 0,
                _ if !self.context.is(definition, "bridge") => 1,
                _ => 2,
            };
            (group, self.source_order(definition))
        });
        definitions
    }

    fn registration(&self, definition: Name) -> Registration {
        let foreign = self.context.home(definition).filter(|home| home.project != self.project);
        match foreign.zip(self.context.spelling(definition, "bridge")) {
            Some((home, bridge)) => {
                Registration { scope: None, code: mention(bridge) + "()", needs: vec![home], is_platform_made: false }
            }
            None => Registration::new(self.context, definition),
        }
    }

    /// Discovered modules, and then listed ones.
    fn includes(&self, variant: &mut Variant) -> Vec<String> {
        let context = self.context;
        let class_of = |module| ModuleClass::of_module(context, module, Some(self.compilation));
        let rows =
            context.db.generated_include().with_name(self.module).filter(|row| row.compilation == self.compilation);
        let mut rows: Vec<_> = rows.map(|row| (row, class_of(row.inner))).collect();
        rows.sort_by_cached_key(|(row, class)| (row.position, class.map(|class| self.source_order(class.body))));
        let calls = rows.into_iter().filter_map(|(row, class)| {
            let Some(class) = class else {
                let is_default = context.db.generates().with_name(row.inner).next();
                if is_default.is_none() {
                    let class = row.inner.as_str().rsplit('/').next().unwrap_or_default();
                    context.refuse(self.bodies[0], &format!("`{class}` is not a `@Module`"));
                }
                return is_default.map(|_| mention(&qualified(ksp::package(context, self.project), "defaultModule")));
            };
            variant.needs.push(class.home);
            variant.is_platform_made |= context.is(class.body, "platform-made");
            Some(class.call(context, self.bodies[0], self.project))
        });
        calls.collect()
    }
}
