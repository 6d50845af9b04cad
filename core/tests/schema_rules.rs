//! The rules that follow from a schema: by example, then as properties of seeded random values.

use planpad_core::provider::World;
use planpad_core::schema::{Attribute, Block, NestedBlock, Nesting, edit_attributes};
use planpad_core::value::{CauseId, Marks, Mismatch, PathStep, Type, Value, json, show_path};
use serde_json::json;

fn optional(name: &str) -> Attribute {
    Attribute { optional: true, ..Attribute::new(name, Type::String) }
}

fn computed(name: &str) -> Attribute {
    Attribute { computed: true, ..Attribute::new(name, Type::String) }
}

fn either(name: &str) -> Attribute {
    Attribute { computed: true, ..optional(name) }
}

fn blocks(name: &str, nesting: Nesting, block: Block) -> NestedBlock {
    NestedBlock { name: name.into(), nesting, block, min_items: 0, max_items: 0 }
}

fn rule() -> Block {
    Block::new(vec![optional("name"), either("port"), computed("id")], Vec::new())
}

fn holding(nesting: Nesting, block: Block) -> Block {
    Block::new(vec![computed("id")], vec![blocks("rule", nesting, block)])
}

/// The string `"?"` stands for an unknown.
fn value(block: &Block, json: json::Json) -> Value {
    fn with_unknowns(value: &Value) -> Value {
        if value.as_str() == Some("?") { Value::unknown(Type::String) } else { value.map_children(with_unknowns) }
    }
    with_unknowns(&json::read_typed(&json, block.ty()).expect("the JSON fits the schema"))
}

#[track_caller]
fn assert_same(actual: &Value, expected: &Value) {
    assert!(actual.same(expected), "{}\nis not\n{}", json::to_text(actual), json::to_text(expected));
}

#[track_caller]
fn assert_proposes(block: &Block, [prior, config, expected]: [json::Json; 3]) {
    assert_same(&block.proposed(&value(block, prior), &value(block, config)), &value(block, expected));
}

fn places(problems: Vec<Mismatch>) -> Vec<String> {
    problems.iter().map(|problem| show_path(&problem.path)).collect()
}

#[test]
fn only_computed_attributes_keep_their_prior_value() {
    assert_proposes(
        &rule(),
        [json!({"name": "a", "port": "1", "id": "x"}), json!({}), json!({"port": "1", "id": "x"})],
    );
    assert_proposes(&rule(), [json!({"port": "1"}), json!({"port": "?"}), json!({"port": "?"})]);
    assert_proposes(&rule(), [json!(null), json!({"name": "a"}), json!({"name": "a"})]);
}

#[test]
fn lists_pair_by_position_and_maps_by_key() {
    let (a, b) = (json!({"name": "a", "id": "1"}), json!({"name": "b", "id": "2"}));
    assert_proposes(
        &holding(Nesting::List, rule()),
        [json!({"rule": [a, b]}), json!({"rule": [{"name": "b"}]}), json!({"rule": [{"name": "b", "id": "1"}]})],
    );
    assert_proposes(
        &holding(Nesting::Map, rule()),
        [
            json!({"rule": {"a": a, "b": b}}),
            json!({"rule": {"b": {}, "c": {}}}),
            json!({"rule": {"b": {"id": "2"}, "c": {}}}),
        ],
    );
}

#[test]
fn a_changed_set_element_loses_its_computed_values() {
    let prior = json!({"rule": [{"name": "a", "port": "1", "id": "x"}, {"name": "b", "port": "2", "id": "y"}]});
    let config = json!({"rule": [{"name": "a"}, {"name": "b", "port": "3"}]});
    let expected = json!({"rule": [{"name": "a", "port": "1", "id": "x"}, {"name": "b", "port": "3"}]});
    assert_proposes(&holding(Nesting::Set, rule()), [prior, config, expected]);
}

#[test]
fn set_elements_pair_by_first_fit_even_when_a_better_pairing_exists() {
    let block = holding(Nesting::Set, Block::new(vec![either("a"), either("b")], Vec::new()));
    let prior = json!({"rule": [{"a": "1", "b": "1"}, {"a": "1", "b": "2"}]});
    let config = json!({"rule": [{"a": "1"}, {"b": "1"}]});
    assert_proposes(&block, [prior, config, json!({"rule": [{"a": "1", "b": "1"}, {"b": "1"}]})]);
}

#[test]
fn a_computed_set_inside_an_element_prevents_pairing() {
    let members = Attribute { computed: true, ..Attribute::new("members", Type::set(Type::String)) };
    let block = holding(Nesting::Set, Block::new(vec![optional("name"), members], Vec::new()));
    let config = json!({"rule": [{"name": "a"}]});
    assert_proposes(&block, [json!({"rule": [{"name": "a", "members": ["m"]}]}), config.clone(), config]);
}

#[test]
fn unsetting_nested_attributes_removes_them_only_if_they_were_written() {
    let nested = Attribute { optional: true, computed: true, ..Attribute::nesting("rule", Nesting::Single, rule()) };
    let block = Block::new(vec![nested], Vec::new());
    assert_proposes(&block, [json!({"rule": {"name": "a", "id": "x"}}), json!({}), json!({})]);
    assert_proposes(&block, [json!({"rule": {"id": "x"}}), json!({}), json!({"rule": {"id": "x"}})]);
}

#[test]
fn a_deferred_read_has_unknowns_in_lists_but_not_in_sets() {
    for (nesting, element) in
        [(Nesting::List, json!({"name": "a", "port": "?", "id": "?"})), (Nesting::Set, json!({"name": "a"}))]
    {
        let block = holding(nesting, rule());
        let read = block.deferred_read(&value(&block, json!({"rule": [{"name": "a"}]})));
        assert_same(&read, &value(&block, json!({"id": "?", "rule": [element]})));
    }
}

#[test]
fn sensitive_attributes_are_marked_and_a_set_takes_the_mark() {
    for (nesting, place) in [(Nesting::List, ".rule[0].key"), (Nesting::Set, ".rule")] {
        let block = holding(nesting, Block::new(vec![Attribute { sensitive: true, ..optional("key") }], Vec::new()));
        let marked = block.mark_sensitive(&value(&block, json!({"rule": [{}]})), &Marks::sensitive(CauseId(0)));
        assert_eq!(marked.marked_paths().iter().map(|(path, _)| show_path(path)).collect::<Vec<_>>(), [place]);
    }
}

#[test]
fn write_only_attributes_are_found_and_emptied() {
    let secret = Attribute { optional: true, write_only: true, ..Attribute::new("key", Type::list(Type::String)) };
    let block = holding(Nesting::List, Block::new(vec![secret, optional("name")], Vec::new()));
    let name = |name: &str| PathStep::Attribute(name.into());
    let path = [name("rule"), PathStep::Index(0), name("key"), PathStep::Index(0)];
    assert_eq!([1, 2, 3, 4].map(|steps| block.is_write_only(&path[..steps])), [false, false, true, true]);
    assert_eq!([1, 2, 3, 4].map(|steps| block.attribute_at(&path[..steps]).is_some()), [false, false, true, false]);
    let written = value(&block, json!({"rule": [{"key": ["k"], "name": "a"}]}));
    let emptied = block.without_write_only(&written.marked_at(&[(path[..3].to_vec(), Marks::ephemeral(CauseId(0)))]));
    assert_same(&emptied, &value(&block, json!({"rule": [{"name": "a"}]})));
    assert!(emptied.deep_marks().is_empty());
}

#[test]
fn legacy_blocks_are_neither_null_nor_unknown() {
    let block = holding(Nesting::List, rule());
    let null = value(&block, json!({}));
    assert_same(&block.normalized(&null), &block.empty_value());
    let unknown = null.with_attribute("rule", Value::unknown(block.blocks[0].ty()));
    assert_same(&block.normalized(&unknown), &value(&block, json!({"rule": [{"name": "?", "port": "?", "id": "?"}]})));
}

#[test]
fn a_plan_must_honour_the_configuration() {
    let block = holding(Nesting::List, rule());
    let prior = value(&block, json!({"rule": [{"name": "A"}]}));
    let check = |config, planned| places(block.plan_problems(&prior, &value(&block, config), &value(&block, planned)));
    assert!(
        check(json!({"rule": [{"name": "a"}]}), json!({"id": "?", "rule": [{"name": "A", "port": "1"}]})).is_empty()
    );
    assert_eq!(check(json!({"rule": [{"name": "a"}]}), json!({"rule": [{"name": "b"}]})), [".rule[0].name"]);
    assert_eq!(check(json!({"rule": [{}]}), json!({"rule": [{"name": "A"}]})), [".rule[0].name"]);
    assert_eq!(check(json!({"rule": [{}]}), json!({"rule": []})), [".rule"]);
    assert_eq!(check(json!({"rule": []}), json!(null)), [""]);
}

#[test]
fn a_result_must_honour_the_plan() {
    let block = holding(Nesting::Set, rule());
    let check = |planned, actual| places(block.result_problems(&value(&block, planned), &value(&block, actual)));
    assert!(check(json!({"rule": [{"id": "?"}, {"id": "?"}]}), json!({"rule": [{"id": "x"}]})).is_empty());
    assert_eq!(check(json!({"rule": [{"id": "?"}]}), json!({"rule": [{"id": "x"}, {"id": "y"}]})), [".rule"]);
    assert_eq!(check(json!({"rule": [{"name": "a"}]}), json!({"rule": [{"name": "b"}]})), [".rule"]);
    assert_eq!(check(json!({"id": "x"}), json!({"id": "?"})), [".id"]);
    assert_eq!(check(json!({}), json!({"id": "x"})), [".id"]);
    let prefixed = block.empty_value().with_attribute("id", Value::unknown(Type::String).with_prefix("a-"));
    assert_eq!(places(block.result_problems(&prefixed, &value(&block, json!({"id": "b-1", "rule": []})))), [".id"]);
}

/// Makes schemas and values from a seed.
struct Dice(World);

impl Dice {
    fn each(mut check: impl FnMut(&mut Dice)) {
        (0..300).for_each(|seed| check(&mut Dice(World::new(Default::default(), seed, String::new()))));
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.0.random() % bound as u64) as usize
    }

    fn word(&mut self) -> Value {
        Value::string(self.below(3).to_string())
    }

    /// A set within a set never pairs once it has computed values, so only the outermost blocks may be sets.
    fn schema(&mut self, depth: usize) -> Block {
        let mut block = rule();
        if depth < 2 {
            let nesting = [Nesting::Single, Nesting::List, Nesting::Map, Nesting::Set][self.below(4 - depth)];
            block = Block::new(block.attributes, vec![blocks("rule", nesting, self.schema(depth + 1))]);
        }
        block
    }

    /// Names are unique within a collection, so each element has just one rightful partner.
    fn config(&mut self, block: &Block, name: usize) -> Value {
        let mut object = block.empty_value().with_attribute("name", Value::string(name.to_string()));
        if self.below(2) == 0 {
            object = object.with_attribute("port", self.word());
        }
        let Some(nested) = block.blocks.first() else { return object };
        let items: Vec<_> = (0..self.below(5)).map(|name| self.config(&nested.block, name)).collect();
        let ty = nested.block.ty().clone();
        let inner = match nested.nesting {
            Nesting::List => Value::list(ty, items),
            Nesting::Set => Value::set(ty, items),
            Nesting::Map => Value::map(ty, items.into_iter().enumerate().map(|(at, item)| (at.to_string(), item))),
            _ => items.into_iter().next().unwrap_or(Value::null(ty)),
        };
        object.with_attribute("rule", inner)
    }
}

/// Fills in unset computed attributes, as a provider does.
fn fill(block: &Block, object: &Value, with: &mut dyn FnMut() -> Value) -> Value {
    edit_attributes(object, |name, member| match block.nested(name) {
        Some((nesting, inner)) => Some(nesting.map_objects(member, |object| fill(inner, object, with))),
        None => (member.is_null() && block.attribute(name)?.computed).then(&mut *with),
    })
}

#[test]
fn an_unchanged_configuration_proposes_the_prior_state() {
    Dice::each(|dice| {
        let block = dice.schema(0);
        let config = dice.config(&block, 0);
        let state = fill(&block, &config, &mut || dice.word());
        assert_same(&block.proposed(&state, &config), &state);
    });
}

#[test]
fn any_proposal_is_a_valid_plan_and_filling_it_in_a_valid_result() {
    Dice::each(|dice| {
        let block = dice.schema(0);
        let (old, config) = (dice.config(&block, 0), dice.config(&block, 0));
        let prior = fill(&block, &old, &mut || dice.word());
        let proposed = block.proposed(&prior, &config);
        let planned = fill(&block, &proposed, &mut || Value::unknown(Type::String));
        assert_eq!(places(block.plan_problems(&prior, &config, &planned)), [""; 0]);
        assert_eq!(places(block.result_problems(&planned, &fill(&block, &proposed, &mut || dice.word()))), [""; 0]);
    });
}

#[test]
fn editing_one_set_element_leaves_the_others_as_they_were() {
    Dice::each(|dice| {
        let block = holding(Nesting::Set, dice.schema(1));
        let inner = &block.blocks[0].block;
        let set = |items: &[Value]| {
            block.empty_value().with_attribute("rule", Value::set(inner.ty().clone(), items.to_vec()))
        };
        let mut written: Vec<_> = (0..6).map(|name| dice.config(inner, name)).collect();
        let mut stored: Vec<_> = written.iter().map(|item| fill(inner, item, &mut || dice.word())).collect();
        let (prior, edited) = (set(&stored), dice.below(6));
        written[edited] = dice.config(inner, 99);
        stored[edited] = written[edited].clone();
        assert_same(&block.proposed(&prior, &set(&written)), &set(&stored));
    });
}

#[test]
fn among_lookalikes_no_prior_element_is_used_twice_or_against_what_is_written() {
    let block = rule();
    Dice::each(|dice| {
        let mut set = |is_state: bool| {
            let items = (0..6).map(|_| {
                let name = dice.below(2);
                let item = dice.config(&block, name);
                if is_state { fill(&block, &item, &mut || dice.word()) } else { item }
            });
            Value::set(block.ty().clone(), items.collect())
        };
        let (prior, config) = (set(true), set(false));
        let agrees = |written: &Value, stored: &Value| {
            written.children().iter().zip(stored.children()).all(|(a, b)| a.is_null() || a.same(b))
        };
        let mut free: Vec<_> = (0..prior.children().len()).collect();
        for (written, partner) in config.children().iter().zip(block.pair_elements(&prior, &config)) {
            assert_eq!(partner, free.iter().copied().find(|&at| agrees(written, &prior.children()[at])));
            free.retain(|&at| Some(at) != partner);
        }
    });
}
