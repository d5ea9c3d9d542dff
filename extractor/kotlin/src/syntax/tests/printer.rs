//! Writes whole trees in a short notation that shows their nesting, and notes what it meets.

use crate::Name;
use crate::syntax::*;

pub struct Printer<'a> {
    file: &'a SourceFile,
    /// Broken headers and unparsed code.
    pub failures: Vec<Span>,
    /// The names of calls and of declarations.
    pub names: Vec<Span>,
}

fn dotted(path: &[Name]) -> String {
    path.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(".")
}

fn affixed(before: &str, text: Option<impl ToString>, after: &str) -> String {
    text.map(|text| format!("{before}{}{after}", text.to_string())).unwrap_or_default()
}

fn unless_empty(before: &str, text: String, after: &str) -> String {
    affixed(before, Some(text).filter(|text| !text.is_empty()), after)
}

fn flag(is_set: bool, text: &str) -> &str {
    if is_set { text } else { "" }
}

impl<'a> Printer<'a> {
    pub fn new(file: &'a SourceFile) -> Self {
        Self { file, failures: Vec::new(), names: Vec::new() }
    }

    pub fn file(&mut self) -> String {
        let file = self.file;
        self.annotations(&file.annotations)
            + &self.each(file.outlines(), "\n", |this, outline| this.declaration(file.declaration(outline)))
    }

    fn each<T>(&mut self, items: &[T], separator: &str, mut print: impl FnMut(&mut Self, &T) -> String) -> String {
        items.iter().map(|item| print(self, item)).collect::<Vec<_>>().join(separator)
    }

    fn declaration(&mut self, declaration: &Declaration) -> String {
        if declaration.modifiers.contains(Modifiers::BROKEN) {
            self.failures.push(declaration.span);
        }
        self.names.push(declaration.name_span);
        let type_parameters = self.each(&declaration.type_parameters, ", ", |this, parameter| {
            format!("{}{}{}", flag(parameter.reified, "reified "), parameter.name, this.typed(&parameter.bound))
        });
        [
            self.annotations(&declaration.annotations),
            unless_empty("context(", self.each(&declaration.context_parameters, ", ", Self::parameter), ") "),
            declaration.modifiers.iter_names().map(|(name, _)| name.to_lowercase() + " ").collect(),
            format!("{:?} ", declaration.kind),
            affixed("", declaration.receiver.as_ref().map(|receiver| self.type_ref(receiver)), "."),
            declaration.name.to_string(),
            unless_empty("<", type_parameters, ">"),
            unless_empty("(", self.each(&declaration.parameters, ", ", Self::parameter), ")"),
            self.typed(&declaration.declared_type),
            unless_empty(" : ", self.each(&declaration.supertypes, ", ", Self::supertype), ""),
            self.code_after(" = ", declaration.body.as_ref()),
            self.code_after(" by ", declaration.delegate.as_deref()),
            self.code_after(" get ", declaration.getter.as_deref()),
            self.code_after(" set ", declaration.setter.as_deref()),
            unless_empty(" { ", self.each(&declaration.members, "; ", Self::declaration), " }"),
        ]
        .concat()
    }

    fn supertype(&mut self, supertype: &Supertype) -> String {
        let arguments = supertype.arguments.as_ref().map(|arguments| self.header_arguments(arguments));
        self.type_ref(&supertype.name)
            + &affixed("(", arguments, ")")
            + &self.code_after(" by ", supertype.delegate.as_ref())
    }

    fn parameter(&mut self, parameter: &Parameter) -> String {
        let name =
            format!("{}{}{}", self.annotations(&parameter.annotations), flag(parameter.vararg, "*"), parameter.name);
        name + &self.typed(&parameter.declared_type) + &self.code_after(" = ", parameter.default.as_ref())
    }

    fn annotations(&mut self, annotations: &[Annotation]) -> String {
        self.each(annotations, "", |this, annotation| {
            format!(
                "@{}{} ",
                dotted(&annotation.path),
                unless_empty("(", this.header_arguments(&annotation.arguments), ")")
            )
        })
    }

    fn header_arguments(&mut self, arguments: &[HeaderArgument]) -> String {
        self.each(arguments, ", ", |this, argument| affixed("", argument.name, "=") + &this.code(&argument.value))
    }

    fn typed(&mut self, declared: &Option<TypeRef>) -> String {
        affixed(": ", declared.as_ref().map(|declared| self.type_ref(declared)), "")
    }

    fn type_ref(&mut self, written: &TypeRef) -> String {
        self.file.slice(written.span);
        let shape = match &written.shape {
            TypeShape::Named { path, arguments } => dotted(path) + &self.type_arguments(arguments),
            TypeShape::Function { receiver, parameters, result, suspend } => format!(
                "({}{}({}) -> {})",
                flag(*suspend, "suspend "),
                affixed("", receiver.as_ref().map(|receiver| self.type_ref(receiver)), "."),
                self.each(parameters, ", ", Self::type_ref),
                self.type_ref(result)
            ),
            TypeShape::Star => "*".to_owned(),
        };
        shape + flag(written.nullable, "?")
    }

    fn type_arguments(&mut self, arguments: &[TypeRef]) -> String {
        unless_empty("<", self.each(arguments, ", ", Self::type_ref), ">")
    }

    fn code_after(&mut self, before: &str, code: Option<&Code>) -> String {
        affixed(before, code.map(|code| self.code(code)), "")
    }

    pub fn code(&mut self, code: &Code) -> String {
        self.expr(self.file.parse(code))
    }

    fn optional(&mut self, before: &str, expr: Option<&Expr>, after: &str) -> String {
        affixed(before, expr.map(|expr| self.expr(expr)), after)
    }

    fn expr(&mut self, expr: &Expr) -> String {
        let written = self.file.slice(expr.span);
        match &expr.kind {
            ExprKind::Name(name) => name.to_string(),
            ExprKind::This(label) => format!("this{}", affixed("@", *label, "")),
            ExprKind::Super => "super".to_owned(),
            ExprKind::Null => "null".to_owned(),
            ExprKind::Boolean(value) => value.to_string(),
            ExprKind::Literal(class) if class.as_str() == "kotlin.Int" => written.to_owned(),
            ExprKind::Literal(class) => format!("{written}:{}", class.as_str().trim_start_matches("kotlin.")),
            ExprKind::Text(parts) => format!("'{}'", self.each(parts, "", Self::text_part)),
            ExprKind::Member { receiver, name } => format!("{}.{name}", self.expr(receiver)),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Invoke { callee, arguments } => {
                format!("invoke[{}]({})", self.expr(callee), self.each(arguments, ", ", Self::argument))
            }
            ExprKind::Index { receiver, indices } => {
                format!("{}[{}]", self.expr(receiver), self.each(indices, ", ", Self::expr))
            }
            ExprKind::Reference { receiver, name } => format!("{}::{name}", self.optional("", receiver.as_deref(), "")),
            ExprKind::ClassLiteral(class) => format!("class[{}]", self.expr(class)),
            ExprKind::Lambda(lambda) => self.lambda(lambda),
            ExprKind::Object(declaration) | ExprKind::Declaration(declaration) => self.declaration(declaration),
            ExprKind::Array(values) => format!("[{}]", self.each(values, ", ", Self::expr)),
            ExprKind::Cast { value, target } => format!("({} as {})", self.expr(value), self.type_ref(target)),
            ExprKind::TypeTest { value, target, .. } => format!("({} is {})", self.expr(value), self.type_ref(target)),
            ExprKind::Binary { operator, left, right } => {
                format!("({} {operator:?} {})", self.expr(left), self.expr(right))
            }
            ExprKind::Unary { operator, operand } => format!("({operator:?} {})", self.expr(operand)),
            ExprKind::Annotated { annotations, value } => self.annotations(annotations) + &self.expr(value),
            _ => self.statement(expr),
        }
    }

    fn statement(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Assign { target, operator, value } => {
                let operator = operator.map(|operator| format!("{operator:?}")).unwrap_or_default();
                format!("({} {operator}= {})", self.expr(target), self.expr(value))
            }
            ExprKind::Choice(choice) => {
                format!(
                    "when{} [{}]",
                    self.optional(" ", choice.subject.as_ref(), ""),
                    self.each(&choice.arms, "; ", Self::arm)
                )
            }
            ExprKind::Try { body, catches, finally } => {
                let catches = self.each(catches, "", |this, catch| {
                    format!(" catch {} {}", this.binding(&catch.binding), this.expr(&catch.body))
                });
                format!("try {}{catches}{}", self.expr(body), self.optional(" finally ", finally.as_deref(), ""))
            }
            ExprKind::For { bindings, destructures, sequence, body } => {
                format!("for {} in {} {}", self.bindings(bindings, *destructures), self.expr(sequence), self.expr(body))
            }
            ExprKind::While { condition, body } => format!("while {} {}", self.expr(condition), self.expr(body)),
            ExprKind::Return { label, value } => {
                format!("return{}{}", affixed("@", *label, ""), self.optional(" ", value.as_deref(), ""))
            }
            ExprKind::Jump(value) => format!("jump{}", self.optional(" ", value.as_deref(), "")),
            ExprKind::Block(statements) => format!("{{{}}}", self.each(statements, "; ", Self::expr)),
            ExprKind::Variable(variable) => format!(
                "{} {}{}",
                if variable.mutable { "var" } else { "val" },
                self.bindings(&variable.bindings, variable.destructures),
                self.optional(if variable.delegated { " by " } else { " = " }, variable.value.as_ref(), "")
            ),
            _ => {
                self.failures.push(expr.span);
                format!("?[{}]", self.file.slice(expr.span))
            }
        }
    }

    fn text_part(&mut self, part: &TextPart) -> String {
        match part {
            TextPart::Literal(text) => text.clone(),
            TextPart::Value(value) => format!("«{}»", self.expr(value)),
        }
    }

    fn call(&mut self, call: &Call) -> String {
        self.names.push(call.name_span);
        let receiver = self.optional("", call.receiver.as_ref(), ".");
        format!(
            "{receiver}{}{}({})",
            call.name,
            self.type_arguments(&call.type_arguments),
            self.each(&call.arguments, ", ", Self::argument)
        )
    }

    fn argument(&mut self, argument: &Argument) -> String {
        affixed("", argument.name, "=")
            + flag(argument.spread, "*")
            + flag(argument.trailing, "^")
            + &self.expr(&argument.value)
    }

    fn lambda(&mut self, lambda: &Lambda) -> String {
        let parameters = lambda.parameters.as_ref().map(|parameters| {
            self.each(parameters, ", ", |this, parameter| this.bindings(&parameter.bindings, parameter.destructures))
        });
        format!(
            "{}λ{{{}{}}}",
            affixed("", lambda.label, "@"),
            affixed("", parameters, " -> "),
            self.each(&lambda.statements, "; ", Self::expr)
        )
    }

    fn arm(&mut self, arm: &Arm) -> String {
        let conditions =
            if arm.conditions.is_empty() { "else".to_owned() } else { self.each(&arm.conditions, ", ", Self::expr) };
        format!("{conditions}{} -> {}", self.optional(" if ", arm.guard.as_ref(), ""), self.expr(&arm.body))
    }

    fn bindings(&mut self, bindings: &[Binding], destructures: bool) -> String {
        format!("{}{}{}", flag(destructures, "("), self.each(bindings, ", ", Self::binding), flag(destructures, ")"))
    }

    fn binding(&mut self, binding: &Binding) -> String {
        binding.name.to_string() + &self.typed(&binding.declared_type)
    }
}
