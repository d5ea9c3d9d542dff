//! The code of one definition.

use extractor::Name;
use extractor::build::Version;

use super::knowledge::{Home, Knowledge, name, text};
use super::kotlin::{self, identifier, mention, string, type_mention};

/// A longer definition has each argument on a line of its own.
const MAX_WIDTH: usize = 108;

/// The expression that makes a recipe's object.
pub struct Construction {
    pub callee: String,
    /// `None` for an object or a property, which is not called.
    arguments: Option<Vec<String>>,
    reads_parameters: bool,
    /// The source sets of what it names.
    pub needs: Vec<Home>,
}

impl Construction {
    /// Outside a definition's own lambda there are no parameters to read, and Koin finds passed values by `get()`.
    pub fn new(knowledge: &Knowledge, recipe: Name, has_parameters: bool) -> Self {
        knowledge.mind_obstacles(recipe);
        let (form, callee) =
            knowledge.about("recipe", recipe).map(|row| (text(row, 1), text(row, 2))).min().unwrap_or_default();
        let mut callee = match form {
            "member" => format!("owner.{}", identifier(callee)),
            "written" | "written-object" => callee.to_owned(),
            _ => mention(callee),
        };
        callee.extend(knowledge.spelling(recipe, "type-arguments").map(|types| format!("<{}>", type_mention(types))));
        let needs = knowledge.home(recipe).into_iter().collect();
        let mut construction = Self { callee, arguments: None, reads_parameters: false, needs };
        if !matches!(form, "object" | "written-object" | "value") {
            construction.arguments = Some(construction.arguments(knowledge, recipe, has_parameters));
        }
        construction
    }

    fn arguments(&mut self, knowledge: &Knowledge, recipe: Name, has_parameters: bool) -> Vec<String> {
        let written = knowledge.in_order("recipe_argument", recipe).into_iter().filter_map(|row| {
            let (argument, lookup) = (name(row, 2), name(row, 3));
            let value = self.injected(knowledge, argument, lookup, has_parameters)?;
            knowledge.mind_obstacles(argument);
            Some(match knowledge.spelling(argument, "name").filter(|_| !knowledge.is(recipe, "positional")) {
                Some(parameter) => format!("{} = {value}", identifier(parameter)),
                None => value,
            })
        });
        written.collect()
    }

    /// What a parameter becomes, by the `injection` relation. `None` if it is left to its default.
    fn injected(
        &mut self,
        knowledge: &Knowledge,
        argument: Name,
        lookup: Name,
        has_parameters: bool,
    ) -> Option<String> {
        let is = |mark| knowledge.about("parameter_mark", lookup).any(|row| text(row, 1) == mark);
        let typed = |aspect| {
            knowledge.spelling(argument, aspect).map_or_else(String::new, |ty| format!("<{}>", type_mention(ty)))
        };
        let (whole, element) = (typed("type"), typed("element-type"));
        let key = string(knowledge.spelling(argument, "key").unwrap_or_default());
        let qualifier = qualifier(knowledge, argument).unwrap_or_default();
        let or_null = if is("nullable") { "OrNull" } else { "" };
        Some(match knowledge.value("injection", lookup) {
            "left-out" => return None,
            "property" if is("nullable") => format!("getPropertyOrNull{whole}({key})"),
            "property" => {
                format!("getProperty{whole}({key}{})", self.default_value(knowledge, argument).unwrap_or_default())
            }
            "scope-id" => format!("getScope({key}).get{whole}()"),
            "injected" if has_parameters => {
                self.reads_parameters = true;
                match knowledge.about("injected_position", lookup).next().filter(|_| is("ksp") && !is("nullable")) {
                    Some(position) => format!("params.get{whole}({})", position[1]),
                    None => format!("params.get{or_null}{whole}()"),
                }
            }
            "scope" => "this".to_owned(),
            "lazy" if is("nullable") && is("ksp") => format!("getOrNull{element}({qualifier})?.let {{ lazyOf(it) }}"),
            "lazy" => format!("inject{element}({qualifier})"),
            "list" => format!("getAll{element}()"),
            _ => format!("get{or_null}{whole}({qualifier})"),
        })
    }

    /// The last `@PropertyValue` of the argument's key, after a comma.
    fn default_value(&mut self, knowledge: &Knowledge, argument: Name) -> Option<String> {
        let values = knowledge.about("argument_default", argument).map(|row| name(row, 1));
        let value = Self::new(knowledge, values.max_by_key(|&value| knowledge.source_order(value))?, false);
        self.needs.extend(value.needs);
        Some(format!(", {}", value.callee))
    }

    pub fn on_one_line(&self) -> String {
        match &self.arguments {
            Some(arguments) => format!("{}({})", self.callee, arguments.join(", ")),
            None => self.callee.clone(),
        }
    }

    fn arrow(&self) -> &'static str {
        if self.reads_parameters { " params ->" } else { "" }
    }

    pub fn lambda_on_one_line(&self) -> String {
        format!("{{{} {} }}", self.arrow(), self.on_one_line())
    }

    /// `around` is the rest of its statement.
    fn lambda(&self, around: &str) -> String {
        let is_long = kotlin::width(around) + kotlin::width(&self.lambda_on_one_line()) > MAX_WIDTH;
        match self.arguments.as_ref().filter(|_| is_long) {
            Some(arguments) => {
                format!("{{{}\n    {}\n}}", self.arrow(), kotlin::list(&self.callee, arguments).replace('\n', "\n    "))
            }
            None => self.lambda_on_one_line(),
        }
    }
}

pub fn qualifier(knowledge: &Knowledge, subject: Name) -> Option<String> {
    let named = || mention("org.koin.core.qualifier.named");
    let of_class =
        knowledge.spelling(subject, "qualifier-class").map(|class| format!("{}<{}>()", named(), mention(class)));
    of_class.or_else(|| Some(format!("{}({})", named(), string(knowledge.spelling(subject, "qualifier-text")?))))
}

/// The function of Koin's that defines this kind, with its arguments in parentheses if it has any.
pub fn defining_call(knowledge: &Knowledge, recipe: Name, kind: &str, types: &str, is_eager: bool) -> String {
    let is_before_4 = || {
        let project = knowledge.home(recipe).and_then(|home| knowledge.project(home.project));
        project.and_then(|project| project.koin.version).is_some_and(|version| version < Version(4, 0, 0))
    };
    let function = match kind {
        "viewModel" if is_before_4() => mention("org.koin.androidx.viewmodel.dsl.viewModel"),
        "viewModel" => mention("org.koin.core.module.dsl.viewModel"),
        "worker" => mention("org.koin.androidx.workmanager.dsl.worker"),
        _ => kind.to_owned(),
    };
    let eager = is_eager.then(|| "createdAtStart = true".to_owned());
    let arguments: Vec<_> = qualifier(knowledge, recipe).into_iter().chain(eager).collect();
    if arguments.is_empty() { function + types } else { format!("{function}{types}({})", arguments.join(", ")) }
}

/// An annotated definition as a statement of a module.
pub struct Registration {
    /// The call that opens its scope's block.
    pub scope: Option<String>,
    pub code: String,
    pub needs: Vec<Home>,
    pub is_platform_made: bool,
}

impl Registration {
    pub fn new(knowledge: &Knowledge, definition: Name) -> Self {
        let (construction, scope) = (Construction::new(knowledge, definition, true), scope(knowledge, definition));
        let kind = match knowledge.value("definition", definition) {
            "single" if scope.is_some() => "scoped",
            kind => kind,
        };
        let is_eager = kind == "single" && knowledge.about("eager", definition).next().is_some();
        let call = defining_call(knowledge, definition, kind, "", is_eager);
        let bound = knowledge.in_order("recipe_binding", definition).into_iter();
        let bound: Vec<_> = bound.map(|row| mention(text(row, 2)) + "::class").collect();
        let binds = match bound.is_empty() {
            true => String::new(),
            false => format!(" {} arrayOf({})", mention("org.koin.dsl.binds"), bound.join(", ")),
        };
        let code = format!("{call} {}{binds}", construction.lambda(&[&*call, &binds].concat()));
        Self { scope, code, needs: construction.needs, is_platform_made: knowledge.is(definition, "platform-made") }
    }
}

fn scope(knowledge: &Knowledge, definition: Name) -> Option<String> {
    let spelling = |aspect| knowledge.spelling(definition, aspect);
    let of_archetype = spelling("scope-archetype").map(|block| match block {
        "viewModelScope" => mention("org.koin.viewmodel.scope.viewModelScope"),
        _ => mention(&format!("org.koin.androidx.scope.dsl.{block}")),
    });
    let of_class = || spelling("scope-class").map(|class| format!("scope<{}>", mention(class)));
    let of_text =
        || Some(format!("scope({}({}))", mention("org.koin.core.qualifier.named"), string(spelling("scope-text")?)));
    of_archetype.or_else(of_class).or_else(of_text)
}
