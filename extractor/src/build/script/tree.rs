//! The tree of a script. Operators, indexing and assignments are all steps of a chain, which keeps it shallow.

pub enum Node<'a> {
    Unknown,
    /// A string or a number.
    Literal(&'a str),
    Template(Vec<Node<'a>>),
    /// Groovy's list, or with names its map.
    Collection(Vec<Argument<'a>>),
    /// Without a head, the first step is looked up in scope.
    Chain(Option<Box<Node<'a>>>, Vec<Step<'a>>),
    Lambda(Function<'a>),
    /// `if`, `when` and `?:` with its optional subject.
    Choice(Option<Box<Node<'a>>>, Vec<Arm<'a>>),
    Variable(Box<Variable<'a>>),
    Function(Function<'a>),
    Class(Box<Class<'a>>),
    Return(Box<Node<'a>>),
}

pub struct Step<'a> {
    pub name: &'a str,
    pub action: Action,
    /// The simple name of the first one, or empty.
    pub type_argument: &'a str,
    /// A trailing lambda is the last.
    pub arguments: Vec<Argument<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Read,
    Call,
    /// `a = b` and `a.set(b)`.
    Assign,
    /// `a += b`, `a << b` and `a.add(b)`.
    Append,
}

pub struct Argument<'a> {
    /// Empty if positional.
    pub name: &'a str,
    pub value: Node<'a>,
}

pub struct Arm<'a> {
    /// Alternatives; none for `else`.
    pub conditions: Vec<Node<'a>>,
    pub body: Vec<Node<'a>>,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub value: Node<'a>,
    pub is_delegated: bool,
}

#[derive(Default)]
pub struct Function<'a> {
    pub name: &'a str,
    /// The simple name of the type that it extends, or empty.
    pub receiver: &'a str,
    pub parameters: Vec<Parameter<'a>>,
    pub body: Vec<Node<'a>>,
}

pub struct Parameter<'a> {
    pub name: &'a str,
    pub type_name: &'a str,
    pub default: Option<Node<'a>>,
    pub is_vararg: bool,
}

pub struct Class<'a> {
    pub name: &'a str,
    pub parameters: Vec<Parameter<'a>>,
    pub supertype: &'a str,
    /// An enum's entries, as calls of its constructor.
    pub entries: Vec<Step<'a>>,
    pub body: Vec<Node<'a>>,
}

impl<'a> Step<'a> {
    pub fn read(name: &'a str) -> Self {
        Self { name, action: Action::Read, type_argument: "", arguments: Vec::new() }
    }

    pub fn call(name: &'a str, values: impl IntoIterator<Item = Node<'a>>) -> Self {
        let arguments = values.into_iter().map(|value| Argument { name: "", value }).collect();
        Self { name, action: Action::Call, type_argument: "", arguments }
    }
}

impl<'a> Node<'a> {
    pub fn word(name: &'a str) -> Self {
        Self::Chain(None, vec![Step::read(name)])
    }

    pub fn then(self, step: Step<'a>) -> Self {
        match self {
            Self::Chain(head, mut steps) => {
                steps.push(step);
                Self::Chain(head, steps)
            }
            head => Self::Chain(Some(Box::new(head)), vec![step]),
        }
    }

    pub fn last_step(&mut self) -> Option<&mut Step<'a>> {
        match self {
            Self::Chain(_, steps) => steps.last_mut(),
            _ => None,
        }
    }

    /// The name under which this statement declares something.
    pub fn declared_name(&self) -> Option<&'a str> {
        match self {
            Self::Variable(variable) => Some(variable.name),
            Self::Function(function) => Some(function.name),
            Self::Class(class) => Some(class.name),
            _ => None,
        }
    }
}
