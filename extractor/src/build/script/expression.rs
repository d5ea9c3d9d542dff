//! Reads expressions.

use super::token::{Cursor, Dialect, Kind, MAX_NESTING, is_word_byte, tokenize};
use super::{Action, Argument, Arm, Function, Node, Parameter, Step};

/// How far to look for the `>` of type arguments or the `->` of a lambda.
const LOOK_AHEAD: usize = 32;

impl<'a> Cursor<'_, 'a> {
    pub fn expression(&mut self) -> Node<'a> {
        let condition = self.operation(0);
        if self.dialect == Dialect::Kotlin || !self.eat("?") {
            return condition;
        }
        let yes = Arm { conditions: vec![condition], body: vec![self.nested(Self::expression)] };
        self.eat(":");
        Node::Choice(None, vec![yes, Arm { conditions: Vec::new(), body: vec![self.nested(Self::expression)] }])
    }

    /// Bounds recursion that passes through no bracket.
    pub fn nested(&mut self, read: impl FnOnce(&mut Self) -> Node<'a>) -> Node<'a> {
        if self.nesting > MAX_NESTING {
            return Node::Unknown;
        }
        self.nesting += 1;
        let node = read(self);
        self.nesting -= 1;
        node
    }

    fn operation(&mut self, weakest: u8) -> Node<'a> {
        let mut left = self.operand();
        while let Some(strength) = self.operator_strength().filter(|&strength| strength >= weakest) {
            let is_negated = self.eat("!");
            let operator = self.take().text;
            left = match operator {
                "as" => {
                    self.eat("?");
                    self.type_name();
                    left
                }
                "is" | "instanceof" => left.then(Step::call("is", [Node::Literal(self.type_name())])),
                _ => left.then(Step::call(operator, [self.nested(|cursor| cursor.operation(strength + 1))])),
            };
            if is_negated {
                left = left.then(Step::call("not", []));
            }
        }
        left
    }

    fn operator_strength(&self) -> Option<u8> {
        let token = self.peek();
        match token.code() {
            "||" => Some(0),
            "&&" => Some(1),
            "?:" => Some(4),
            _ if token.starts_line => None,
            "==" | "!=" | "<" | ">" | "<=" => Some(2),
            "in" | "is" | "instanceof" => Some(3),
            "!" if matches!(self.peek_second().code(), "in" | "is") => Some(3),
            "+" | "-" | "*" | "/" | "%" => Some(6),
            "as" => Some(7),
            "else" | "catch" | "finally" | "while" => None,
            _ => (token.kind == Kind::Word && self.dialect == Dialect::Kotlin).then_some(5),
        }
    }

    fn operand(&mut self) -> Node<'a> {
        if self.eat("!") {
            return self.nested(Self::operand).then(Step::call("not", []));
        }
        while self.eat("*") || self.eat("new") {}
        // `::iosArm64` is taken to be called, as it will be.
        let mut node =
            if self.eat("::") { Node::Chain(None, vec![Step::call(self.take().text, [])]) } else { self.primary() };
        loop {
            let token = self.peek();
            node = match token.code() {
                "." | "?." | "::" | "*." => self.member(node),
                _ if token.starts_line => return node,
                "!!" => {
                    self.take();
                    node
                }
                "[" => node.then(Step { arguments: self.arguments("["), ..Step::call("get", []) }),
                "(" | "{" => self.call(node),
                "<" if self.type_arguments(&mut node) => node,
                _ => return node,
            };
        }
    }

    fn member(&mut self, receiver: Node<'a>) -> Node<'a> {
        self.take();
        match self.peek().kind {
            Kind::Word | Kind::Literal | Kind::Template => receiver.then(Step::read(self.take().text)),
            _ => Node::Unknown,
        }
    }

    fn call(&mut self, mut callee: Node<'a>) -> Node<'a> {
        let mut arguments = self.arguments("(");
        if !self.peek().starts_line && self.is_at("{") {
            arguments.push(Argument { name: "", value: self.primary() });
        }
        match callee.last_step() {
            Some(step) if step.action == Action::Read => (step.action, step.arguments) = (Action::Call, arguments),
            _ => return callee.then(Step { arguments, ..Step::call("invoke", []) }),
        }
        if let Node::Chain(_, steps) = &mut callee {
            fold_mutation(steps);
        }
        callee
    }

    fn type_arguments(&mut self, node: &mut Node<'a>) -> bool {
        let mut ahead = *self;
        let Some((first, step)) = ahead.angle_brackets().zip(node.last_step()) else { return false };
        step.type_argument = first;
        *self = ahead;
        true
    }

    /// Passes `<…>` and gives the simple name of the first type in it.
    pub fn angle_brackets(&mut self) -> Option<&'a str> {
        let (mut ahead, mut depth, mut first, mut in_first) = (*self, 0, "", true);
        for _ in 0..LOOK_AHEAD {
            let token = ahead.take();
            match token.code() {
                "<" => (depth, in_first) = (depth + 1, depth == 0),
                _ if depth == 0 => return None,
                ">" if depth == 1 => {
                    *self = ahead;
                    return Some(first);
                }
                ">" => depth -= 1,
                "," => in_first = false,
                "." | "*" | "?" | ":" | "(" | "->" => {}
                _ if token.kind != Kind::Word => return None,
                word if in_first => first = word,
                _ => {}
            }
        }
        None
    }

    /// Passes a type and gives its simple name, which is empty for a function type.
    pub fn type_name(&mut self) -> &'a str {
        let (mut name, mut is_function) = ("", false);
        loop {
            self.eat("suspend");
            if self.group("(").is_some() {
                is_function = true;
            } else {
                name = self.word().unwrap_or(name);
            }
            self.angle_brackets();
            self.eat("?");
            if !(self.eat(".") || is_function && self.eat("->")) {
                return if is_function { "" } else { name };
            }
        }
    }

    fn primary(&mut self) -> Node<'a> {
        if let Some(mut inside) = self.group("(") {
            return inside.expression();
        }
        if let Some(inside) = self.group("{") {
            return inside.lambda();
        }
        let token = self.peek();
        match (token.kind, token.text) {
            (Kind::Group, _) if { *self }.group("[").is_some_and(|inside| inside.is_at(":")) => {
                self.take();
                Node::Chain(None, vec![Step::call("mutableMapOf", [])])
            }
            (Kind::Group, _) => Node::Collection(self.arguments("[")),
            (Kind::Literal, _) => Node::Literal(self.take().text),
            (Kind::Template, _) => template(self.take().text, self.dialect, self.nesting),
            (Kind::Word, "if" | "when" | "try" | "return") => self.nested(Self::control),
            (Kind::Word, name) => {
                self.take();
                self.skip_label();
                Node::word(name)
            }
            _ => Node::Unknown,
        }
    }

    pub fn skip_label(&mut self) {
        if !self.peek().starts_line && self.eat("@") {
            self.word();
        }
    }

    fn lambda(mut self) -> Node<'a> {
        let (mut ahead, mut parameters) = (self, Vec::new());
        for _ in 0..LOOK_AHEAD {
            if let Some(mut parts) = ahead.group("(").filter(|_| parameters.is_empty()) {
                parameters = parts.parameters();
            } else if let Some(mut name) = ahead.word() {
                name = if self.dialect == Dialect::Groovy { ahead.word().unwrap_or(name) } else { name };
                let type_name = if ahead.eat(":") { ahead.type_name() } else { "" };
                parameters.push(Parameter { name, type_name, default: None, is_vararg: false });
            }
            if ahead.eat("->") {
                return Node::Lambda(Function { parameters, body: ahead.statements(), ..Function::default() });
            }
            if !ahead.eat(",") {
                break;
            }
        }
        Node::Lambda(Function { body: self.statements(), ..Function::default() })
    }

    pub fn arguments(&mut self, opening: &str) -> Vec<Argument<'a>> {
        let mut arguments = Vec::new();
        let Some(mut inside) = self.group(opening) else { return arguments };
        while inside.remaining() > 0 {
            let before = inside.remaining();
            let argument = inside.argument();
            if inside.remaining() == before {
                inside.take();
            } else {
                arguments.push(argument);
            }
        }
        arguments
    }

    pub fn argument(&mut self) -> Argument<'a> {
        let name = self.peek().text;
        match self.peek_second().code() {
            ":" | "=" if self.peek().kind != Kind::Symbol => {
                self.take();
                self.take();
                Argument { name, value: self.expression() }
            }
            // Java's lambda.
            "->" if self.peek().kind == Kind::Word => {
                self.take();
                self.take();
                let parameters = vec![Parameter { name, type_name: "", default: None, is_vararg: false }];
                let lambda = Function { parameters, body: self.body(), ..Function::default() };
                Argument { name: "", value: Node::Lambda(lambda) }
            }
            _ => Argument { name: "", value: self.expression() },
        }
    }
}

/// Turns a final `a.set(b)` or `a.add(b)` into an assignment to `a`.
fn fold_mutation(steps: &mut Vec<Step<'_>>) {
    let [.., property, call] = steps.as_mut_slice() else { return };
    if property.action != Action::Read || call.arguments.len() != 1 {
        return;
    }
    property.action = match call.name {
        "set" | "convention" => Action::Assign,
        "add" | "addAll" => Action::Append,
        _ => return,
    };
    property.arguments = std::mem::take(&mut call.arguments);
    steps.pop();
}

fn template(mut text: &str, dialect: Dialect, nesting: u32) -> Node<'_> {
    if !text.contains('$') {
        return Node::Literal(text);
    }
    let mut parts = Vec::new();
    while let Some((literal, rest)) = text.split_once('$') {
        let (code, after) = match rest.strip_prefix('{') {
            Some(braced) => braced.split_once('}').unwrap_or((braced, "")),
            None => rest.split_at(reference_length(rest.as_bytes(), dialect)),
        };
        let (tokens, _) = tokenize(code, dialect);
        parts.extend([Node::Literal(literal), Cursor::new(&tokens, dialect, nesting + 8).expression()]);
        text = after;
    }
    parts.push(Node::Literal(text));
    Node::Template(parts)
}

/// Groovy's `"$a.b"` reads a member; Kotlin's does not.
fn reference_length(bytes: &[u8], dialect: Dialect) -> usize {
    let continues = |at: usize| {
        is_word_byte(bytes[at])
            || dialect == Dialect::Groovy && bytes[at] == b'.' && bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic)
    };
    (0..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}
