//! The code of one definition.

use extractor::Name;
use extractor::build::Version;

use super::context::{Context, Home};
use super::kotlin::{self, identifier, mention, string, type_mention};
use crate::rows::RecipeArgument;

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
    pub fn new(context: &Context, recipe: Name, has_parameters: bool) -> Self {
        context.report_obstacles(recipe);
        let (form, callee) = context.recipe(recipe);
        let mut callee = match form {
            "member" => format!("owner.{}", identifier(callee)),
            "written" | "written-object" => callee.to_owned(),
            _ => mention(callee),
        };
        callee.extend(context.spelling(recipe, "type-arguments").map(|types| format!("<{}>", type_mention(types))));
        let needs = context.home(recipe).into_iter().collect();
        let mut construction = Self { callee, arguments: None, reads_parameters: false, needs };
        if !matches!(form, "object" | "written-object" | "value") {
            construction.arguments = Some(construction.arguments(context, recipe, has_parameters));
        }
        construction
    }

    fn arguments(&mut self, context: &Context, recipe: Name, has_parameters: bool) -> Vec<String> {
        let mut rows: Vec<_> = context.db.recipe_argument().with_recipe(recipe).collect();
        rows.sort_unstable_by_key(|row| row.position);
        let written = rows.into_iter().filter_map(|RecipeArgument { argument, lookup, .. }| {
            let value = self.injected(context, argument, lookup, has_parameters)?;
            context.report_obstacles(argument);
            Some(match context.spelling(argument, "name").filter(|_| !context.is(recipe, "positional")) {
                Some(parameter) => format!("{} = {value}", identifier(parameter)),
                None => value,
            })
        });
        written.collect()
    }

    /// What a parameter becomes, by the `injection` relation. `None` if it is left to its default.
    fn injected(&mut self, context: &Context, argument: Name, lookup: Name, has_parameters: bool) -> Option<String> {
        let is = |mark| context.db.parameter_mark().with_lookup(lookup).any(|row| row.mark.as_str() == mark);
        let typed = |aspect| {
            context.spelling(argument, aspect).map_or_else(String::new, |ty| format!("<{}>", type_mention(ty)))
        };
        let (whole, element) = (typed("type"), typed("element-type"));
        let key = string(context.spelling(argument, "key").unwrap_or_default());
        let qualifier = qualifier(context, argument).unwrap_or_default();
        let or_null = if is("nullable") { "OrNull" } else { "" };
        Some(match context.db.injection().with_lookup(lookup).map(|row| row.how.as_str()).min().unwrap_or_default() {
            "left-out" => return None,
            "property" if is("nullable") => format!("getPropertyOrNull{whole}({key})"),
            "property" => {
                format!("getProperty{whole}({key}{})", self.default_value(context, argument).unwrap_or_default())
            }
            "scope-id" => format!("getScope({key}).get{whole}()"),
            "injected" if has_parameters => {
                self.reads_parameters = true;
                match context.db.injected_position().with_lookup(lookup).next().filter(|_| is("ksp") && !is("nullable"))
                {
                    Some(row) => format!("params.get{whole}({})", row.position),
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
    fn default_value(&mut self, context: &Context, argument: Name) -> Option<String> {
        let values = context.db.argument_default().with_argument(argument).map(|row| row.value);
        let value = Self::new(context, values.max_by_key(|&value| context.source_order(value))?, false);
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

pub fn qualifier(context: &Context, subject: Name) -> Option<String> {
    let named = || mention("org.koin.core.qualifier.named");
    let of_class =
        context.spelling(subject, "qualifier-class").map(|class| format!("{}<{}>()", named(), mention(class)));
    of_class.or_else(|| Some(format!("{}({})", named(), string(context.spelling(subject, "qualifier-text")?))))
}

/// The function of Koin's that defines this kind, with its arguments in parentheses if it has any.
pub fn defining_call(context: &Context, recipe: Name, kind: &str, types: &str, is_eager: bool) -> String {
    let is_before_4 = || {
        let project = context.home(recipe).and_then(|home| context.project(home.project));
        project.and_then(|project| project.koin.version).is_some_and(|version| version < Version(4, 0, 0))
    };
    let function = match kind {
        "viewModel" if is_before_4() => mention("org.koin.androidx.viewmodel.dsl.viewModel"),
        "viewModel" => mention("org.koin.core.module.dsl.viewModel"),
        "worker" => mention("org.koin.androidx.workmanager.dsl.worker"),
        _ => kind.to_owned(),
    };
    let eager = is_eager.then(|| "createdAtStart = true".to_owned());
    let arguments: Vec<_> = qualifier(context, recipe).into_iter().chain(eager).collect();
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
    pub fn new(context: &Context, definition: Name) -> Self {
        let (construction, scope) = (Construction::new(context, definition, true), scope(context, definition));
        let kinds = context.db.definition().with_definition(definition).map(|row| row.kind.as_str());
        let kind = match kinds.min().unwrap_or_default() {
            "single" if scope.is_some() => "scoped",
            kind => kind,
        };
        let is_eager = kind == "single" && context.db.eager().with_definition(definition).next().is_some();
        let call = defining_call(context, definition, kind, "", is_eager);
        let mut bound: Vec<_> = context.db.recipe_binding().with_recipe(definition).collect();
        bound.sort_unstable_by_key(|row| row.position);
        let bound: Vec<_> = bound.iter().map(|row| mention(row.class.as_str()) + "::class").collect();
        let binds = match bound.is_empty() {
            true => String::new(),
            false => format!(" {} arrayOf({})", mention("org.koin.dsl.binds"), bound.join(", ")),
        };
        let code = format!("{call} {}{binds}", construction.lambda(&[&*call, &binds].concat()));
        Self { scope, code, needs: construction.needs, is_platform_made: context.is(definition, "platform-made") }
    }
}

fn scope(context: &Context, definition: Name) -> Option<String> {
    let spelling = |aspect| context.spelling(definition, aspect);
    let of_archetype = spelling("scope-archetype").map(|block| match block {
        "viewModelScope" => mention("org.koin.viewmodel.scope.viewModelScope"),
        _ => mention(&format!("org.koin.androidx.scope.dsl.{block}")),
    });
    let of_class = || spelling("scope-class").map(|class| format!("scope<{}>", mention(class)));
    let of_text =
        || Some(format!("scope({}({}))", mention("org.koin.core.qualifier.named"), string(spelling("scope-text")?)));
    of_archetype.or_else(of_class).or_else(of_text)
}
