//! Reads statements and declarations.

use super::token::{Cursor, Dialect, Kind};
use super::{Action, Argument, Arm, Class, Function, Node, Parameter, Step, Variable};

fn is_modifier(word: &str) -> bool {
    matches!(word, "public" | "private" | "internal" | "protected" | "static" | "final" | "const" | "lateinit")
        || matches!(word, "override" | "open" | "abstract" | "inline" | "infix" | "operator" | "suspend" | "tailrec")
        || matches!(word, "data" | "sealed" | "companion" | "crossinline" | "noinline")
}

impl<'a> Cursor<'_, 'a> {
    pub fn statements(&mut self) -> Vec<Node<'a>> {
        let mut statements = Vec::new();
        while self.remaining() > 0 {
            let (before, is_import) = (self.remaining(), self.is_at("import"));
            match self.statement() {
                Node::Unknown if self.remaining() == before => drop(self.take()),
                Node::Unknown if is_import => {}
                statement => statements.push(statement),
            }
        }
        statements
    }

    /// A block, or one statement.
    pub fn body(&mut self) -> Vec<Node<'a>> {
        match self.group("{") {
            Some(mut inside) => inside.statements(),
            None => vec![self.nested(Self::statement)],
        }
    }

    fn statement(&mut self) -> Node<'a> {
        self.skip_modifiers();
        let (first, second) = (self.peek(), self.peek_second());
        let names_something = second.kind == Kind::Word && !second.starts_line;
        let is_groovy = self.dialect == Dialect::Groovy;
        match first.code() {
            "import" | "package" if names_something => self.import(),
            "val" | "var" if names_something => self.variable(),
            "fun" if !is_groovy => self.function(),
            "class" | "interface" | "enum" if names_something => self.class(),
            "object" if !is_groovy => self.class(),
            "for" => self.for_loop(),
            _ => self.typed_declaration().unwrap_or_else(|| self.command()),
        }
    }

    /// An imported constant or enum entry reads as a variable.
    fn import(&mut self) -> Node<'a> {
        self.take();
        let (mut owner, mut name) = ("", "");
        while !self.peek().starts_line && !self.is_at(";") {
            if !self.eat(".") {
                (owner, name) = (name, self.take().text);
            }
        }
        if ![owner, name].iter().all(|it| it.starts_with(char::is_uppercase)) {
            return Node::Unknown;
        }
        Node::Variable(Box::new(Variable {
            name,
            value: Node::word(owner).then(Step::read(name)),
            is_delegated: false,
        }))
    }

    fn skip_modifiers(&mut self) {
        loop {
            if self.eat("@") {
                while self.word().is_some() && (self.eat(".") || self.eat(":")) {}
                if !self.peek().starts_line {
                    self.group("(");
                }
            } else if is_modifier(self.peek().code()) && self.peek_second().kind == Kind::Word {
                self.take();
            } else {
                return;
            }
        }
    }

    /// An expression, an assignment, or Groovy's calls without parentheses.
    fn command(&mut self) -> Node<'a> {
        let mut node = self.expression();
        let action = match self.peek().code() {
            "=" => Action::Assign,
            "+=" | "<<" => Action::Append,
            _ => Action::Call,
        };
        if action != Action::Call {
            self.take();
            let value = self.expression();
            if let Some(step) = node.last_step() {
                let is_indexed = step.action == Action::Call && step.name == "get";
                (step.name, step.action) = if is_indexed { ("put", Action::Call) } else { (step.name, action) };
                step.arguments.push(Argument { name: "", value });
            }
            return node;
        }
        while self.dialect == Dialect::Groovy && self.continues_command() {
            match node.last_step() {
                Some(step) if step.action == Action::Read => {
                    step.action = Action::Call;
                    step.arguments.push(self.argument());
                    while self.eat(",") {
                        step.arguments.push(self.argument());
                    }
                }
                _ => node = node.then(Step::read(self.take().text)),
            }
        }
        node
    }

    fn continues_command(&self) -> bool {
        let token = self.peek();
        !token.starts_line && matches!(token.kind, Kind::Word | Kind::Literal | Kind::Template) && !self.is_at("else")
    }

    /// Groovy's and Java's `def x = …`, `String x = …` and `void f(…) { … }`.
    fn typed_declaration(&mut self) -> Option<Node<'a>> {
        let mut ahead = *self;
        let type_name = ahead.word().filter(|_| self.dialect == Dialect::Groovy)?;
        if !matches!(type_name, "def" | "void" | "boolean" | "int") && !type_name.starts_with(char::is_uppercase) {
            return None;
        }
        ahead.angle_brackets();
        let name = if ahead.peek().starts_line { None } else { ahead.word() }?;
        *self = ahead;
        Some(match self.group("(") {
            Some(mut inside) => {
                let body = self.group("{").map(|mut body| body.statements()).unwrap_or_default();
                Node::Function(Function { name, receiver: "", parameters: inside.parameters(), body })
            }
            None => {
                let value = if self.eat("=") { self.expression() } else { Node::Unknown };
                Node::Variable(Box::new(Variable { name, value, is_delegated: false }))
            }
        })
    }

    /// The `Receiver` and `name` of `<T> Receiver<T>.name`.
    fn extension_name(&mut self) -> (&'a str, &'a str) {
        self.angle_brackets();
        let (mut receiver, mut name) = ("", "");
        while let Some(word) = self.word() {
            (receiver, name) = (name, word);
            self.angle_brackets();
            if !self.eat(".") && !self.eat("?.") {
                break;
            }
        }
        (receiver, name)
    }

    fn variable(&mut self) -> Node<'a> {
        self.take();
        let (receiver, name) = self.extension_name();
        if self.eat(":") {
            self.type_name();
        }
        if self.is_at("get") && self.peek_second().code() == "(" {
            self.take();
            self.take();
            return Node::Function(Function { name, receiver, parameters: Vec::new(), body: self.function_body() });
        }
        let is_delegated = self.eat("by");
        let value = if is_delegated || self.eat("=") { self.expression() } else { Node::Unknown };
        Node::Variable(Box::new(Variable { name, value, is_delegated }))
    }

    fn function(&mut self) -> Node<'a> {
        self.take();
        let (receiver, name) = self.extension_name();
        let parameters = self.group("(").map(|mut inside| inside.parameters()).unwrap_or_default();
        Node::Function(Function { name, receiver, parameters, body: self.function_body() })
    }

    fn function_body(&mut self) -> Vec<Node<'a>> {
        if self.eat(":") {
            self.type_name();
        }
        if self.eat("=") {
            return vec![self.nested(Self::expression)];
        }
        self.group("{").map(|mut inside| inside.statements()).unwrap_or_default()
    }

    pub fn parameters(&mut self) -> Vec<Parameter<'a>> {
        let mut parameters = Vec::new();
        while self.remaining() > 0 {
            self.skip_modifiers();
            let mut parameter = Parameter { name: "", type_name: "", default: None, is_vararg: false };
            while self.remaining() > 0 && !self.eat(",") {
                let token = self.take();
                match token.code() {
                    "vararg" | "." => parameter.is_vararg = true,
                    ":" => parameter.type_name = self.type_name(),
                    "=" => parameter.default = Some(self.expression()),
                    word if token.kind == Kind::Word => {
                        (parameter.type_name, parameter.name) = (parameter.name, word);
                        self.angle_brackets();
                    }
                    _ => {}
                }
            }
            parameters.push(parameter);
        }
        parameters
    }

    /// Steps past the keyword of a primary constructor, which may stand on a line of its own with its modifiers.
    fn skip_to_constructor(&mut self) -> bool {
        let mut ahead = *self;
        ahead.skip_modifiers();
        let is_there = ahead.eat("constructor");
        if is_there {
            *self = ahead;
        }
        is_there
    }

    fn class(&mut self) -> Node<'a> {
        let is_enum = self.take().text == "enum";
        self.eat("class");
        let name = self.word().unwrap_or("Companion");
        let mut class = Class { name, parameters: Vec::new(), supertype: "", entries: Vec::new(), body: Vec::new() };
        while (!self.peek().starts_line || self.is_at(":") || self.skip_to_constructor()) && !self.is_at("{") {
            if self.eat(":") || self.eat("extends") || self.eat("implements") {
                class.supertype = self.word().unwrap_or_default();
            } else if let Some(mut inside) = self.group("(").filter(|_| class.supertype.is_empty()) {
                class.parameters = inside.parameters();
            } else if !self.is_at("{") && !self.peek().starts_line {
                self.take();
            }
        }
        if let Some(mut inside) = self.group("{") {
            while is_enum && inside.remaining() > 0 && !inside.eat(";") {
                inside.skip_modifiers();
                match inside.word() {
                    Some(name) => class.entries.push(Step { arguments: inside.arguments("("), ..Step::call(name, []) }),
                    None => drop(inside.take()),
                }
            }
            class.body = inside.statements();
        }
        Node::Class(Box::new(class))
    }

    fn for_loop(&mut self) -> Node<'a> {
        self.take();
        let Some(mut header) = self.group("(") else { return Node::Unknown };
        let mut parameters = header.group("(").map(|mut parts| parts.parameters()).unwrap_or_default();
        while header.remaining() > 0 && !header.eat("in") && !header.eat(":") {
            parameters = vec![Parameter { name: header.take().text, type_name: "", default: None, is_vararg: false }];
        }
        let lambda = Node::Lambda(Function { parameters, body: self.body(), ..Function::default() });
        header.expression().then(Step::call("forEach", [lambda]))
    }

    /// `if`, `when`, `try` and `return`.
    pub fn control(&mut self) -> Node<'a> {
        match self.take().text {
            "if" => self.if_arms(),
            "when" => self.when_arms(),
            "try" => {
                let body = self.body();
                while self.eat("catch") || self.eat("finally") {
                    self.group("(");
                    self.group("{");
                }
                Node::Choice(None, vec![Arm { conditions: Vec::new(), body }])
            }
            _ => {
                self.skip_label();
                Node::Return(Box::new(if self.peek().starts_line { Node::Unknown } else { self.expression() }))
            }
        }
    }

    fn if_arms(&mut self) -> Node<'a> {
        let mut arms = Vec::new();
        loop {
            let condition = self.group("(").map_or(Node::Unknown, |mut inside| inside.expression());
            arms.push(Arm { conditions: vec![condition], body: self.body() });
            if self.peek_second().code() == "->" || !self.eat("else") {
                break;
            }
            if !self.eat("if") {
                arms.push(Arm { conditions: Vec::new(), body: self.body() });
                break;
            }
        }
        Node::Choice(None, arms)
    }

    fn when_arms(&mut self) -> Node<'a> {
        let subject = self.group("(").map(|mut inside| Box::new(inside.statement()));
        let Some(mut inside) = self.group("{") else { return Node::Unknown };
        let mut arms = Vec::new();
        while inside.remaining() > 0 {
            let mut conditions = Vec::new();
            while inside.remaining() > 0 && !inside.eat("->") {
                let before = inside.remaining();
                if inside.eat("is") || inside.eat("in") {
                    inside.expression();
                    conditions.push(Node::Unknown);
                } else if !inside.eat("else") && !inside.eat(",") {
                    conditions.push(inside.expression());
                }
                if inside.remaining() == before {
                    inside.take();
                }
            }
            arms.push(Arm { conditions, body: inside.body() });
        }
        Node::Choice(subject, arms)
    }
}
