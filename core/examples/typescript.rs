//! Prints the TypeScript of every type that crosses the wasm boundary. `npm run generate` runs it.

use std::any::TypeId;
use std::collections::BTreeMap;

use planpad_core::dialect::Dialect;
use planpad_core::source::Disk;
use planpad_core::view::{Analysis, GraphView, World};
use planpad_core::workspace::{Queries, Response};
use ts_rs::{Config, TS, TypeVisitor};

/// Collects a type, and every type that it mentions.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, (TypeId, String)>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Strings, numbers and collections have no declaration, and so no path.
        if T::output_path().is_none() {
            return;
        }
        let name = T::ident(&self.config);
        if let Some((declared, _)) = self.by_name.get(&name) {
            assert_eq!(*declared, TypeId::of::<T>(), "two types are named {name}: give one `ts(rename = ..)`");
            return;
        }
        let source = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
        self.by_name.insert(name, (TypeId::of::<T>(), source));
        T::visit_dependencies(self);
    }
}

fn main() {
    // Answers are read with `JSON.parse`, which gives no BigInt.
    let mut declarations = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    declarations.visit::<Queries>();
    declarations.visit::<Response>();
    declarations.visit::<Dialect>();
    declarations.visit::<Disk>();
    declarations.visit::<Analysis>();
    declarations.visit::<GraphView>();
    declarations.visit::<World>();
    for (_, source) in declarations.by_name.values() {
        println!("{source}\n");
    }
}
