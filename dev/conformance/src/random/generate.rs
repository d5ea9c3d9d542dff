//! Draws a program: mostly sound choices, each with a small chance of being the wrong one.

use fastrand::Rng;

use super::program::{
    Definition, Exposure, Key, Lookup, Need, PROPERTIES, Part, Program, Qualifier, Request, Scope, Type, VALUES, Way,
};

pub struct Generator<'a> {
    dice: &'a mut Rng,
    program: Program,
}

impl<'a> Generator<'a> {
    pub fn draw(dice: &'a mut Rng) -> Program {
        let mut generator = Self { dice, program: Program::default() };
        generator.draw_modules();
        generator.draw_scopes();
        let parts = generator.dice.usize(3..=7);
        (0..parts).for_each(|part| generator.draw_part(part));
        (0..parts).for_each(|part| generator.draw_needs(part));
        generator.draw_requests();
        generator.program
    }

    fn percent(&mut self, chance: u8) -> bool {
        self.dice.u8(..100) < chance
    }

    fn value(&mut self) -> Type {
        Type::Value(self.dice.usize(..VALUES))
    }

    fn qualifier(&mut self, chance: u8) -> Option<Qualifier> {
        self.dice.choice([Qualifier::Red, Qualifier::Blue, Qualifier::Marker]).filter(|_| self.percent(chance))
    }

    fn any_scope(&mut self, chance: u8) -> Option<usize> {
        self.dice.choice(0..self.program.scopes.len()).filter(|_| self.percent(chance))
    }

    fn draw_modules(&mut self) {
        let count = self.dice.usize(1..=4);
        for module in 0..count {
            let mut inner: Vec<_> = (0..module).filter(|_| self.percent(45)).collect();
            self.dice.shuffle(&mut inner);
            self.program.includes.push(inner);
        }
        let mut listed: Vec<_> = (0..count)
            .filter(|module| {
                let included = self.program.includes.iter().any(|inner| inner.contains(module));
                module + 1 == count || self.percent(if included { 15 } else { 92 })
            })
            .collect();
        self.dice.shuffle(&mut listed);
        let later = if self.percent(25) { listed.split_off(listed.len() / 2) } else { Vec::new() };
        self.program.loads = [listed, later].into_iter().filter(|call| !call.is_empty()).collect();
        self.program.strict = self.percent(15);
        self.program.properties = PROPERTIES.into_iter().filter(|_| self.percent(60)).collect();
    }

    fn draw_scopes(&mut self) {
        for number in 0..self.dice.choice([0, 0, 1, 1, 2, 3]).unwrap_or_default() {
            let source = Some(self.value()).filter(|_| self.percent(25));
            let declared = Some(self.value()).filter(|_| self.percent(20));
            let link = self.dice.choice(0..number).filter(|_| self.percent(50));
            self.program.scopes.push(Scope { source, declared, link });
        }
    }

    fn draw_part(&mut self, part: usize) {
        let earlier_role = self.dice.choice(&self.program.parts).and_then(|other| other.role);
        let role = earlier_role.filter(|_| self.percent(70)).or(Some(Type::Role(part)).filter(|_| self.percent(45)));
        self.program.parts.push(Part { needs: Vec::new(), role });
        let copies = self.dice.choice([1, 1, 1, 1, 1, 1, 1, 2]).unwrap_or(1);
        for _ in 0..copies {
            let exposure = self.dice.choice([Exposure::Itself, Exposure::RoleOnly, Exposure::Bound, Exposure::Bound]);
            let (scope, cached) = (self.any_scope(35), self.percent(50));
            let definition = Definition {
                part,
                module: self.dice.usize(..self.program.includes.len()),
                scope,
                cached,
                eager: cached && scope.is_none() && self.percent(12),
                qualifier: self.qualifier(22),
                exposure: exposure.filter(|_| role.is_some()).unwrap_or(Exposure::Itself),
            };
            self.program.definitions.push(definition);
        }
    }

    fn draw_needs(&mut self, part: usize) {
        let home = self.program.definitions.iter().find(|definition| definition.part == part).and_then(|own| own.scope);
        for _ in 0..self.dice.usize(..=3) {
            let need = match self.dice.u8(..100) {
                0..6 => Some(Need::Parameter(self.value())),
                6..13 => Some(Need::Lookup(self.value_lookup(home))),
                13..16 => self.dice.choice(PROPERTIES).map(Need::Property),
                _ => self.target(part, home).map(|target| Need::Lookup(self.lookup_of(&target))),
            };
            self.program.parts[part].needs.extend(need);
        }
    }

    fn value_lookup(&mut self, home: Option<usize>) -> Lookup {
        let at_hand = home.map(|scope| &self.program.scopes[scope]).and_then(|scope| scope.source.or(scope.declared));
        let class = at_hand.unwrap_or_else(|| self.value());
        Lookup { key: Key { class, qualifier: self.qualifier(5) }, way: Way::Get, passes: Vec::new() }
    }

    /// Usually a definition of an earlier part that is in sight, since others make cycles and scope mismatches.
    fn target(&mut self, part: usize, home: Option<usize>) -> Option<Definition> {
        let (any_part, any_scope) = (self.percent(5), self.percent(20));
        let link = home.and_then(|scope| self.program.scopes[scope].link);
        let role = self.program.parts[part].role;
        let suits = |other: &&Definition| {
            let earlier = other.part < part && (role.is_none() || self.program.parts[other.part].role != role);
            (any_part || earlier) && (any_scope || [None, home, link].contains(&other.scope))
        };
        let candidates: Vec<_> = self.program.definitions.iter().filter(suits).copied().collect();
        self.dice.choice(candidates)
    }

    fn lookup_of(&mut self, target: &Definition) -> Lookup {
        let bound = self.program.bound_type(target).filter(|_| self.percent(60));
        let mut key = Key { class: bound.unwrap_or(self.program.primary_type(target)), qualifier: target.qualifier };
        match self.dice.u8(..100) {
            0..2 => key.qualifier = self.qualifier(50),
            2..4 => key.class = self.program.parts[target.part].role.unwrap_or(key.class),
            4..6 => key.class = Type::Part(target.part),
            _ => {}
        }
        match self.dice.u8(..100) {
            0..7 => Lookup { key: Key { qualifier: None, ..key }, way: Way::All, passes: Vec::new() },
            7..15 => Lookup { key, way: Way::OrNull, passes: self.values_for(target.part) },
            15..27 => Lookup { key, way: Way::Lazy, passes: self.values_for(target.part) },
            _ => Lookup { key, way: Way::Get, passes: self.values_for(target.part) },
        }
    }

    /// Usually what the part reads from its parameters, then what it and the parts under it look up.
    fn values_for(&mut self, part: usize) -> Vec<Type> {
        let needs = self.program.parts[part].needs.iter();
        let mut values: Vec<_> =
            needs.filter_map(|need| if let Need::Parameter(class) = need { Some(*class) } else { None }).collect();
        if self.percent(75) {
            self.add_looked_up_values(part, &mut values);
        }
        match self.dice.u8(..100) {
            0..5 => drop(values.pop()),
            5..12 => values.reverse(),
            12..14 => values.push(self.value()),
            _ => {}
        }
        values
    }

    fn add_looked_up_values(&self, part: usize, values: &mut Vec<Type>) {
        for need in &self.program.parts[part].needs {
            match need {
                Need::Lookup(Lookup { key, passes, .. }) if passes.is_empty() => match key.class {
                    Type::Value(_) if !values.contains(&key.class) => values.push(key.class),
                    Type::Part(inner) | Type::Role(inner) if inner < part => self.add_looked_up_values(inner, values),
                    _ => {}
                },
                _ => {}
            }
        }
    }

    fn draw_requests(&mut self) {
        for definition in self.program.definitions.clone() {
            if self.percent(65) {
                let scope = if self.percent(4) { None } else { definition.scope.or(self.any_scope(35)) };
                let lookup = self.lookup_of(&definition);
                self.program.requests.push(Request { scope, lookup });
            }
        }
    }
}
