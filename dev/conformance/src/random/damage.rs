//! Mistakes that people make, and that koinlint may have a fix for.

use fastrand::Rng;

use super::program::{Exposure, Need, Program};

pub(super) fn add_mistake(program: &mut Program, dice: &mut Rng) {
    let lookups = program.parts.iter_mut().flat_map(|part| &mut part.needs);
    let lookups = lookups.filter_map(|need| if let Need::Lookup(lookup) = need { Some(lookup) } else { None });
    let lookups = lookups.chain(program.requests.iter_mut().map(|request| &mut request.lookup));
    let definitions = &mut program.definitions;
    match dice.u8(..5) {
        0 => definitions
            .iter_mut()
            .filter(|it| it.exposure == Exposure::Bound)
            .for_each(|it| it.exposure = Exposure::Itself),
        1 => lookups.for_each(|lookup| lookup.key.qualifier = None),
        2 => drop(definitions.remove(0)),
        // The first definition, which needs no other, moves to a module that nothing loads.
        _ => {
            definitions.iter_mut().for_each(|definition| definition.module += 1);
            program.includes.iter_mut().chain(&mut program.loads).flatten().for_each(|module| *module += 1);
            program.includes.insert(0, Vec::new());
            definitions[0].module = 0;
            definitions.iter_mut().filter(|_| dice.u8(..8) == 0).for_each(|definition| definition.module = 0);
        }
    }
}
