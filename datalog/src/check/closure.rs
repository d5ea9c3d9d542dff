//! Transitive closures that are walked only from the nodes that a rule asks about.
//!
//! A closure is defined by two ordinary rules, which give all pairs. Where a rule knows one end, its atom is pointed at
//! a walk of its own, which starts from the values that this end can have.

use super::{Catalog, Checked};
use crate::ir::{Atom, Definition, Expression, Rule, Step, Variable};
use crate::syntax::Name;
use crate::{Diagnostic, Origin, Relation, RelationId, Span};

/// The rules of `output = closure(input)`, and the id of its edges.
pub fn define(catalog: &Catalog, output: RelationId, input: &Name, span: Span) -> Checked<(RelationId, Vec<Rule>)> {
    let edges = catalog.find(input)?;
    let (given, wanted) = (&catalog.relations[edges.index()], &catalog.relations[output.index()]);
    let is_same = given.columns.len() == wanted.columns.len()
        && given.columns.iter().zip(&wanted.columns).all(|(a, b)| catalog.fits(&a.kind, &b.kind));
    if !is_same || !matches!(&given.columns[..], [.., from, to] if catalog.fits(&from.kind, &to.kind)) {
        return Err(Diagnostic::error(span, "these relations do not fit `closure`")
            .with_label(given.span, "the edges")
            .with_label(wanted.span, "the result")
            .with_help("it maps (group…, from, to) to (group…, from, to), and nodes are of one type"));
    }
    let walk = Walk { relation: output, edges, width: given.columns.len(), span };
    Ok((edges, walk.rules(None, false)))
}

struct Walk {
    relation: RelationId,
    edges: RelationId,
    width: usize,
    span: Span,
}

impl Walk {
    /// Variable `n` stands in column `n`, and one more is the node in the middle.
    fn rules(&self, seeds: Option<Step>, backwards: bool) -> Vec<Rule> {
        let (from, to, middle) = (self.width - 2, self.width - 1, self.width);
        let scan = |relation, a, b| scan(relation, (0..from).chain([a, b]), self.span);
        let first = seeds.into_iter().chain([scan(self.edges, from, to)]).collect();
        let further = match backwards {
            true => vec![scan(self.relation, middle, to), scan(self.edges, from, middle)],
            false => vec![scan(self.relation, from, middle), scan(self.edges, middle, to)],
        };
        let head: Vec<_> = (0..self.width).map(|column| Expression::Variable(Variable(column))).collect();
        let Self { relation, span, width, .. } = *self;
        [first, further].map(|body| Rule { relation, head: head.clone(), body, variable_count: width + 1, span }).into()
    }
}

fn scan(relation: RelationId, variables: impl Iterator<Item = usize>, span: Span) -> Step {
    let terms = variables.map(|number| Some(Expression::Variable(Variable(number)))).collect();
    Step::Scan(Atom { relation, terms, span })
}

pub struct Narrowing<'a> {
    pub catalog: &'a mut Catalog,
    pub definitions: &'a mut Vec<Definition>,
    /// Atoms of closures that are left to compute all pairs.
    pub warnings: Vec<Diagnostic>,
}

impl Narrowing<'_> {
    /// Gives the atoms of closures in a relation's rules their walks. The relation must not recurse.
    pub fn narrow(&mut self, id: RelationId) {
        let Definition::Rules(rules) = &mut self.definitions[id.index()] else { return };
        let mut rules = std::mem::take(rules);
        for rule in &mut rules {
            self.narrow_steps(&mut rule.body, None, rule.variable_count);
        }
        self.definitions[id.index()] = Definition::Rules(rules);
    }

    /// `outer` is what runs before the aggregate whose body these steps are.
    fn narrow_steps(&mut self, steps: &mut [Step], outer: Option<&[Step]>, variable_count: usize) {
        for position in 0..steps.len() {
            let (before, [step, after @ ..]) = steps.split_at_mut(position) else { continue };
            match step {
                Step::Aggregate(aggregate) => self.narrow_steps(&mut aggregate.body, Some(before), variable_count),
                Step::Scan(atom) | Step::Absent(atom) => {
                    let Origin::Closure(edges) = self.catalog.relations[atom.relation.index()].origin else { continue };
                    let own = before.iter().filter(|step| outer.is_none() || matches!(step, Step::Scan(_)));
                    let earlier = outer.into_iter().flatten().chain(own).cloned().collect();
                    let mut bodies = [earlier].into_iter().chain(self.later_bodies(after));
                    match bodies.find_map(|body: Vec<Step>| Some((known_end(atom, &body)?, body))) {
                        Some((end, body)) => atom.relation = self.add_walk(atom, edges, end, body, variable_count),
                        None => self.warnings.push(all_pairs(atom.span)),
                    }
                }
                Step::Test(_) | Step::Bind(..) => {}
            }
        }
    }

    /// Each atom after the closure's, with the tests that it alone settles.
    fn later_bodies(&self, after: &[Step]) -> Vec<Vec<Step>> {
        let is_plain = |atom: &Atom| self.catalog.relations[atom.relation.index()].origin == Origin::Declared;
        let scans = after.iter().filter(|step| matches!(step, Step::Scan(atom) if is_plain(atom)));
        let with_tests = |scan: &Step| {
            let is_settled = |step: &&Step| step.variables().iter().all(|variable| scan.variables().contains(variable));
            let tests = after.iter().filter(|step| matches!(step, Step::Test(_))).filter(is_settled);
            [scan].into_iter().chain(tests).cloned().collect()
        };
        scans.map(with_tests).collect()
    }

    fn add_walk(
        &mut self,
        atom: &Atom,
        edges: RelationId,
        end: usize,
        body: Vec<Step>,
        variables: usize,
    ) -> RelationId {
        let (width, span) = (atom.terms.len(), atom.span);
        let groups = (0..width - 2).filter(|&column| known_at(&atom.terms[column], &body).is_some());
        let columns: Vec<_> = groups.chain([end]).collect();
        let closure = self.catalog.relations[atom.relation.index()].clone();
        let (seeds, relation) =
            (RelationId(self.definitions.len() as u32), RelationId(self.definitions.len() as u32 + 1));

        let head = columns.iter().filter_map(|&column| atom.terms[column].clone()).collect();
        let seed_rule = Rule { relation: seeds, head, body, variable_count: variables, span };
        let walk = Walk { relation, edges, width, span };
        let walk_rules = walk.rules(Some(scan(seeds, columns.iter().copied(), span)), end == width - 1);
        self.definitions.extend([vec![seed_rule], walk_rules].map(Definition::Rules));

        let seed_columns = columns.iter().map(|&column| closure.columns[column].clone()).collect();
        for (origin, columns) in [(Origin::Seeds, seed_columns), (Origin::Walk(atom.relation), closure.columns.clone())]
        {
            let name = format!("{}#{}", closure.name, self.catalog.relations.len());
            let (doc, attributes) = (String::new(), Vec::new());
            self.catalog.add_shared(Relation { name, span, doc, attributes, columns, is_input: false, origin });
        }
        relation
    }
}

/// How early a body gives a term its value. A constant has it from the start.
fn known_at(term: &Option<Expression>, body: &[Step]) -> Option<usize> {
    match term.as_ref()? {
        Expression::Variable(variable) => Some(1 + body.iter().position(|step| step.variables().contains(variable))?),
        _ => Some(0),
    }
}

/// The column of the end that is known first.
fn known_end(atom: &Atom, body: &[Step]) -> Option<usize> {
    let ends = atom.terms.len() - 2..atom.terms.len();
    ends.filter_map(|column| Some((known_at(&atom.terms[column], body)?, column))).min().map(|(_, column)| column)
}

fn all_pairs(span: Span) -> Diagnostic {
    Diagnostic::warning(span, "neither end is known here, so all pairs are computed")
        .with_help("put an atom before it that picks the first or the last node")
}
