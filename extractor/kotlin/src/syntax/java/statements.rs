//! Java's statements.

use tree_sitter::Node;

use super::annotations::prefix;
use super::headers::type_declaration;
use super::lowering::{Lowering, children};
use crate::syntax::{Arm, Catch, Choice, Expr, ExprKind, Variable};

impl Lowering<'_> {
    pub fn statement(self, node: Node) -> Option<ExprKind> {
        let field = |name| self.field(node, name).map(Box::new);
        let last = || children(node).pop().map(|last| self.lower(last));
        Some(match node.kind() {
            "block" | "constructor_body" | "assert_statement" | "synchronized_statement" | "resource_specification" => {
                let mut statements = self.statements(children(node));
                if self.tokens(node).is("{") && self.tokens(node).enter().is_broken {
                    statements.push(ExprKind::Unparsed.at(self.span(node)));
                }
                ExprKind::Block(statements)
            }
            ";" => ExprKind::Block(Vec::new()),
            "labeled_statement" if children(node).len() == 1 => ExprKind::Block(Vec::new()),
            "labeled_statement" | "yield_statement" | "guard" | "expression_statement" => last()?.kind,
            "local_variable_declaration" => ExprKind::Block(self.variables(node)?),
            "resource" if node.child_by_field_name("name").is_some() => self.variable(node, node)?.kind,
            "resource" => last()?.kind,
            "return_statement" => ExprKind::Return { label: self.return_label, value: last().map(Box::new) },
            "throw_statement" => ExprKind::Jump(last().map(Box::new)),
            "break_statement" | "continue_statement" => ExprKind::Jump(None),
            "while_statement" | "do_statement" => {
                ExprKind::While { condition: field("condition")?, body: field("body")? }
            }
            "for_statement" => self.counting_loop(node)?,
            "enhanced_for_statement" => ExprKind::For {
                bindings: Vec::from_iter(self.binding(node, node)),
                destructures: false,
                sequence: field("value")?,
                body: field("body")?,
            },
            "try_statement" | "try_with_resources_statement" => self.try_catch(node)?,
            "switch_expression" => self.switch(node)?,
            "explicit_constructor_invocation" => {
                ExprKind::Block(self.lower_children(node.child_by_field_name("arguments")?))
            }
            _ => ExprKind::Declaration(Box::new(type_declaration(&mut self.tokens(node))?)),
        })
    }

    fn statements<'tree>(self, nodes: impl IntoIterator<Item = Node<'tree>>) -> Vec<Expr> {
        let mut statements = Vec::new();
        for node in nodes {
            match node.kind() {
                "local_variable_declaration" | "resource_specification" => {
                    statements.extend(self.lower(node).into_statements())
                }
                // The constructor's header holds this call.
                "explicit_constructor_invocation" if matches!(self.tokens(node).peek(), "this" | "super") => {}
                "expression_statement" if !node.has_error() => statements.extend(self.lower_children(node)),
                _ => statements.push(self.lower(node)),
            }
        }
        statements
    }

    fn variables(self, node: Node) -> Option<Vec<Expr>> {
        node.children_by_field_name("declarator", &mut node.walk()).map(|named| self.variable(named, node)).collect()
    }

    fn variable(self, named: Node, typed: Node) -> Option<Expr> {
        let variable = Variable {
            bindings: vec![self.binding(named, typed)?],
            destructures: false,
            mutable: !prefix(&mut self.tokens(typed)).is_final,
            value: self.field(named, "value"),
            delegated: false,
        };
        Some(ExprKind::Variable(Box::new(variable)).at(self.span(named)))
    }

    /// `for (a; b; c) d` is `{ a; while (b) { d; c } }`.
    fn counting_loop(self, node: Node) -> Option<ExprKind> {
        let span = self.span(node);
        let parts =
            |field| self.statements(node.children_by_field_name(field, &mut node.walk()).filter(Node::is_named));
        let condition = self.field(node, "condition").unwrap_or(ExprKind::Boolean(true).at(span));
        let body = ExprKind::Block([self.field(node, "body")?].into_iter().chain(parts("update")).collect());
        let mut statements = parts("init");
        statements.push(ExprKind::While { condition: Box::new(condition), body: Box::new(body.at(span)) }.at(span));
        Some(ExprKind::Block(statements))
    }

    fn try_catch(self, node: Node) -> Option<ExprKind> {
        let block = node.child_by_field_name("body")?;
        let mut statements = self.statements(node.child_by_field_name("resources"));
        statements.extend(self.lower(block).into_statements());
        let (mut catches, mut finally) = (Vec::new(), None);
        for clause in children(node) {
            if clause.kind() == "finally_clause" {
                finally = self.lower_children(clause).pop().map(Box::new);
            } else if clause.kind() == "catch_clause" {
                let parameter = *children(clause).first()?;
                let mut binding = self.binding(parameter, parameter)?;
                let types = children(children(parameter).into_iter().find(|child| child.kind() == "catch_type")?);
                if let [only] = types[..] {
                    binding.declared_type = self.type_ref(only);
                }
                catches.push(Catch { binding, body: self.field(clause, "body")? });
            }
        }
        Some(ExprKind::Try { body: Box::new(ExprKind::Block(statements).at(self.span(block))), catches, finally })
    }

    fn switch(self, node: Node) -> Option<ExprKind> {
        let arms = children(node.child_by_field_name("body")?)
            .into_iter()
            .map(|case| self.arm(case))
            .collect::<Option<_>>()?;
        Some(ExprKind::Choice(Box::new(Choice { subject: self.field(node, "condition"), arms })))
    }

    fn arm(self, case: Node) -> Option<Arm> {
        let (labels, statements): (Vec<_>, Vec<_>) =
            children(case).into_iter().partition(|child| child.kind() == "switch_label");
        let body = ExprKind::Block(self.statements(statements)).at(self.span(case));
        let mut arm = Arm { conditions: Vec::new(), guard: None, body };
        for test in labels.into_iter().flat_map(children) {
            let span = self.span(test);
            match test.kind() {
                "guard" => arm.guard = Some(self.lower(test)),
                "pattern" => {
                    let value = Box::new(ExprKind::Null.at(span));
                    arm.conditions.push(
                        ExprKind::TypeTest { negated: false, value, target: Box::new(self.type_ref(test)?) }.at(span),
                    );
                }
                _ => arm.conditions.push(self.lower(test)),
            }
        }
        Some(arm)
    }
}
