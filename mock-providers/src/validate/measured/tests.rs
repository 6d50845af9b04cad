//! Holds the measured files against this reader, since the measuring tool has its own code for each test.

use std::collections::BTreeSet;

use super::{SECTION, ValueCheck};
use crate::folders::Folders;
use crate::rules::{self, Rules, TypeWord};
use crate::table::Table;

#[test]
fn every_measured_check_is_read_and_accepts_its_example() {
    let (folders, mut seen, mut faults) = (Folders::of_repository(), BTreeSet::new(), Vec::new());
    for name in folders.table_names() {
        let rules = Rules::parse(&Table::open(folders.packed(name).unwrap().into()).unwrap().rules().unwrap()).unwrap();
        let sections = rules.0.iter().filter(|section| section.types == [SECTION]);
        for word in sections.flat_map(|section| &section.type_words) {
            let TypeWord::Check(rules::checks::TypeWord::Entry(entry)) = word else { continue };
            if !entry.key.starts_with("check.") || !seen.insert(entry.key.clone()) {
                continue;
            }
            let check = ValueCheck::read(&serde_json::from_str(&entry.text).unwrap());
            let is_sound =
                |check: &ValueCheck| check.compiles() && check.example.iter().all(|text| check.accepts(text));
            faults.extend(check.filter(is_sound).is_none().then(|| format!("{name}: {}", entry.text)));
        }
    }
    assert!(seen.len() > 1000);
    assert_eq!(faults, [""; 0]);
}
