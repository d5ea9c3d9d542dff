//! What the extractor says about a repository. `rules/schema.dl` documents each relation.

use crate::Name;
use crate::syntax::Span;

macro_rules! relations {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Relation {
            $($variant,)*
        }

        impl Relation {
            /// In the order of their discriminants.
            pub const ALL: &[Relation] = &[$(Relation::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Relation::$variant => $name,)*
                }
            }
        }
    };
}

relations! {
    Compilation = "compilation",
    CompilationMark = "compilation_mark",
    CompiledInto = "compiled_into",
    ManifestClass = "manifest_class",
    StartCall = "start_call",
    StartPath = "start_path",
    OuterPath = "outer_path",
    Entry = "entry",
    EntryRun = "entry_run",
    Declaration = "declaration",
    DeclarationMark = "declaration_mark",
    ExtensionReceiver = "extension_receiver",
    ApplicationEntry = "application_entry",
    Application = "application",
    Library = "library",
    ChosenModule = "chosen_module",
    Compiles = "compiles",
    KoinVersion = "koin_version",
    Serves = "serves",
    Sibling = "sibling",
    AlternativeStart = "alternative_start",
    Option = "option",
    ProjectSees = "project_sees",
    Artifact = "artifact",
    ArtifactsKnown = "artifacts_known",
    AbsentProject = "absent_project",
    CompiledProject = "compiled_project",
    Starts = "starts",
    Strict = "strict",
    AfterStart = "after_start",
    LoadsLater = "loads_later",
    Module = "module",
    WrittenModule = "written_module",
    Instance = "instance",
    ModuleCopy = "module_copy",
    Includes = "includes",
    ConditionalInclude = "conditional_include",
    ConfigurationLabel = "configuration_label",
    Discovers = "discovers",
    DiscoversUnlabelled = "discovers_unlabelled",
    AnnotatedModule = "annotated_module",
    Scans = "scans",
    TakesRest = "takes_rest",
    Within = "within",
    Hole = "hole",
    Damaged = "damaged",
    Definition = "definition",
    Declares = "declares",
    Annotated = "annotated",
    Defines = "defines",
    NamedLike = "named_like",
    MayBeFactory = "may_be_factory",
    HarmlessDamage = "harmless_damage",
    TypeClue = "type_clue",
    Binds = "binds",
    Qualifier = "qualifier",
    Scope = "scope",
    Builds = "builds",
    Eager = "eager",
    Conditional = "conditional",
    OverridesOnPurpose = "overrides_on_purpose",
    DefinitionCopy = "definition_copy",
    Origin = "origin",
    DefinitionProject = "definition_project",
    Opaque = "opaque",
    MayReturn = "may_return",
    Given = "given",
    ReadsParameter = "reads_parameter",
    ProvidedArgument = "provided_argument",
    ProvidesSuspendFunction = "provides_suspend_function",
    Caller = "caller",
    Helper = "helper",
    LooksUp = "looks_up",
    Unreadable = "unreadable",
    Parameter = "parameter",
    ParameterMark = "parameter_mark",
    ParameterElement = "parameter_element",
    InjectedPosition = "injected_position",
    LookupMark = "lookup_mark",
    AsksIn = "asks_in",
    Passes = "passes",
    WrittenBefore = "written_before",
    RequiredArgument = "required_argument",
    RunsOnConstruction = "runs_on_construction",
    Site = "site",
    CopyOf = "copy_of",
    NeverReached = "never_reached",
    OpensScope = "opens_scope",
    ScopeType = "scope_type",
    ScopeSource = "scope_source",
    ScopeLink = "scope_link",
    ScopeArchetype = "scope_archetype",
    ReadsProperty = "reads_property",
    SetsProperty = "sets_property",
    IsA = "is_a",
    LibraryType = "library_type",
    OpenAncestry = "open_ancestry",
    NeedsArtifact = "needs_artifact",
    CrowdedCreate = "crowded_create",
    WrittenIn = "written_in",
    SourceFile = "source_file",
    ClassAnnotation = "class_annotation",
    RawQualifier = "raw_qualifier",
    ApplicationBuild = "application_build",
    CompilationProject = "compilation_project",
    CompilationUnit = "compilation_unit",
    ModuleClass = "module_class",
    Home = "home",
    Recipe = "recipe",
    RecipeArgument = "recipe_argument",
    RecipeBinding = "recipe_binding",
    Spelling = "spelling",
    Obstacle = "obstacle",
    Edit = "edit",
    PluginUse = "plugin_use",
    UnreadableHeader = "unreadable_header",
}

const MAX_COLUMNS: usize = 4;

/// One row. A symbol is a [`Name::number`], and a number the bits of an `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fact {
    pub relation: Relation,
    arity: u8,
    columns: [u32; MAX_COLUMNS],
}

impl Fact {
    pub fn new<const N: usize>(relation: Relation, values: [u32; N]) -> Self {
        let mut columns = [0; MAX_COLUMNS];
        columns[..N].copy_from_slice(&values);
        Self { relation, arity: N as u8, columns }
    }

    pub fn columns(&self) -> &[u32] {
        &self.columns[..usize::from(self.arity)]
    }
}

/// What can stand in a fact's column.
pub trait Column {
    fn encode(self) -> u32;
}

impl Column for Name {
    fn encode(self) -> u32 {
        self.number()
    }
}

impl Column for i32 {
    fn encode(self) -> u32 {
        self as u32
    }
}

/// `fact!(Provides, definition, key)`.
#[macro_export]
macro_rules! fact {
    ($relation:ident, $($column:expr),+) => {
        $crate::Fact::new($crate::Relation::$relation, [$($crate::Column::encode($column)),+])
    };
}

/// A fact that is added (`1`) or taken back (`-1`). Several files may state one fact, so changes are counted.
pub type FactChange = (Fact, i8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: FileId,
    pub span: Span,
}

/// What an id in the facts is to a reader. Places stay out of the facts so that moving code changes none.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub id: Name,
    pub place: Place,
    /// A definition's or a lookup's simple type, a caller's or a module's Kotlin name, or what is wrong with a hole.
    pub label: Name,
    /// The parameter that a lookup fills.
    pub parameter: Option<FilledParameter>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilledParameter {
    pub name: Name,
    /// The simple name of its class or function.
    pub owner: Name,
    pub place: Place,
}
