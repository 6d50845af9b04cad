//! Turns one line of a table into a schema and facts.
//!
//! Invariant: a damaged table gives an error, even one whose pooled blocks name each other in a ring.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::order::Order;
use planpad_language::schema::{Attribute, Block, NestedBlock, Nesting, Schema, Trust};
use planpad_language::value::Type;
use planpad_language::value::json::{Json, read_type, read_typed, read_untyped};

use crate::table::{Allowed, Entry, Facts, Measured, Relation, RelationKind, Result, Table, Unset, Wording};

/// Decodes one type. It is trusted as measured only if both its create and its replace stages were measured.
pub fn decode(table: &Table, line: &Json) -> Result<Entry> {
    let has = |stage: &str| line["measured"].as_str().is_some_and(|all| all.split(' ').any(|done| done == stage));
    let measured =
        Measured { create: has("create"), replace: has("replace"), update: has("update"), values: has("values") };
    let (block, inner) = Decoder { table, measured, pooled: BTreeMap::new() }.block(&line["of"], 0)?;
    let trust = match measured.create && measured.replace {
        _ if line["documented"] == true => Trust::Documented,
        true if line["inherited"] == true => Trust::Inherited,
        true => Trust::Measured,
        false => Trust::SchemaOnly,
    };
    // Where no plan showed it: the SDK adds an optional, computed `id` to every type, and the framework adds none.
    let sdk =
        line["sdk"].as_bool().unwrap_or_else(|| block.attribute("id").is_some_and(|id| id.optional && id.computed));
    Ok(Entry {
        schema: Rc::new(Schema { version: line["version"].as_u64().unwrap_or(0), block, trust }),
        facts: Facts { deprecated: line["deprecated"] == true, inner, ..Facts::default() },
        sdk,
        measured,
        relations: relations(line),
    })
}

/// Levels of nested blocks and types. Real schemas stay well below it.
const DEPTH: usize = 64;

struct Decoder<'a> {
    table: &'a Table,
    measured: Measured,
    /// A giant type names the same block hundreds of times.
    pooled: BTreeMap<String, Rc<Json>>,
}

impl Decoder<'_> {
    fn block(&mut self, members: &Json, depth: usize) -> Result<(Block, Rc<[Facts]>)> {
        if depth > DEPTH {
            return Err("its blocks are nested too deeply".to_owned());
        }
        if let Some(name) = members.as_str() {
            let pooled = self.pooled(name)?;
            return self.block(&pooled, depth + usize::from(pooled.is_string()));
        }
        let (mut attributes, mut blocks, mut all_facts) = (Vec::new(), Vec::new(), Vec::new());
        for (name, member) in members.as_object().ok_or("a block has no members")? {
            let damaged = || format!("`{name}` is damaged");
            let (flags, more) = (member[1].as_str().ok_or_else(damaged)?, &member[2]);
            let mut facts = self.facts(name, flags, more).ok_or_else(damaged)?;
            let attribute = if let Some(members) = more.get("of") {
                let (nesting, block) = (nesting(&member[0]).ok_or_else(damaged)?, self.block(members, depth + 1)?);
                facts.inner = block.1;
                if flags.contains('b') {
                    let bound = |key: &str| more[key].as_u64().unwrap_or(0) as usize;
                    let (min_items, max_items) = (bound("min"), bound("max"));
                    blocks.push(NestedBlock {
                        name: facts.name.clone(),
                        nesting,
                        block: block.0,
                        min_items,
                        max_items,
                    });
                    all_facts.push(facts);
                    continue;
                }
                Attribute::nesting(name, nesting, block.0)
            } else {
                Attribute::new(name, self.ty(&member[0], depth)?)
            };
            if let Some(default) = more.get("default") {
                facts.unset = Unset::Default(read_typed(default, &attribute.ty).map_err(|_| damaged())?);
            }
            attributes.push(with_flags(attribute, flags));
            all_facts.push(facts);
        }
        all_facts.order_by(|a, b| a.name.cmp(&b.name));
        Ok((Block::new(attributes, blocks), all_facts.into()))
    }

    fn ty(&mut self, json: &Json, depth: usize) -> Result<Type> {
        if depth > DEPTH {
            return Err("its types are nested too deeply".to_owned());
        }
        let around = match json[0].as_str() {
            Some("list") => Type::list,
            Some("set") => Type::set,
            Some("map") => Type::map,
            Some("object") if json[2].is_null() => {
                let pooled = json[1].as_str().map(|name| self.pooled(name)).transpose()?;
                let members = pooled.as_deref().unwrap_or(&json[1]).as_object().ok_or("a type has no members")?;
                let members = members.iter().map(|(name, ty)| Ok((name.as_str(), self.ty(ty, depth + 1)?)));
                return Ok(Type::object(members.collect::<Result<Vec<_>>>()?));
            }
            _ => return read_type(json).ok_or_else(|| format!("`{json}` is not a type")),
        };
        self.ty(&json[1], depth + 1).map(around)
    }

    fn pooled(&mut self, name: &str) -> Result<Rc<Json>> {
        if let Some(known) = self.pooled.get(name) {
            return Ok(known.clone());
        }
        let line = self.table.line(&format!("pooled {name}"))?.ok_or_else(|| format!("it has no `pooled {name}`"))?;
        Ok(self.pooled.entry(name.to_owned()).or_insert(Rc::new(line)).clone())
    }

    /// All but the default and `inner`, which need the member's type.
    fn facts(&self, name: &str, flags: &str, more: &Json) -> Option<Facts> {
        let has = |flag| flags.contains(flag);
        let unset = match more["from"].as_str() {
            Some(setting) => Unset::Setting(setting.into()),
            None if has('K') || has('c') && !has('N') => Unset::Unknown,
            None => Unset::Null,
        };
        let later = if self.table.allows_later { &more["later"] } else { &Json::Null };
        let values_of = |list: &[Json]| list.iter().map(|value| read_untyped(value).ok()).collect::<Option<_>>();
        let allowed = match more["among"].as_array().filter(|_| later != "any") {
            Some(values) => Some(Allowed {
                values: values_of(values)?,
                later: values_of(later.as_array().map_or(&[], Vec::as_slice))?,
                is_bare: has('B'),
                any_case: has('I'),
                wording: wording(&more["says"])?,
            }),
            None => None,
        };
        let bound =
            |at: usize| read_untyped(&more["range"][at]).ok().filter(|bound| !bound.is_null() && later != "any");
        Some(Facts {
            name: name.into(),
            deprecated: has('d'),
            unset,
            unset_measured: self.measured.create && !has('?'),
            replace_on_change: has('R'),
            replace_on_add: has('A'),
            replace_measured: self.measured.replace && !has('!'),
            unknown_on_update: has('U'),
            unknown_when: strings(&more["unknownWhen"]).map(Rc::from).collect(),
            allowed,
            range: (bound(0), bound(1)),
            inner: Rc::default(),
        })
    }
}

fn with_flags(attribute: Attribute, flags: &str) -> Attribute {
    Attribute {
        required: flags.contains('r'),
        optional: flags.contains('o'),
        computed: flags.contains('c'),
        sensitive: flags.contains('s'),
        write_only: flags.contains('w'),
        deprecated: flags.contains('d'),
        ..attribute
    }
}

/// The nesting for a word such as `"list"`.
pub fn nesting(json: &Json) -> Option<Nesting> {
    Some(match json.as_str()? {
        "single" => Nesting::Single,
        "group" => Nesting::Group,
        "list" => Nesting::List,
        "set" => Nesting::Set,
        "map" => Nesting::Map,
        _ => return None,
    })
}

fn wording(json: &Json) -> Option<Wording> {
    Some(match json.as_str() {
        None => Wording::Path,
        Some("name") => Wording::Name,
        Some("match") => Wording::Match,
        Some("enum") => Wording::Enum,
        Some(_) => return None,
    })
}

fn relations(line: &Json) -> Vec<Relation> {
    let kinds = [
        ("exactlyOne", RelationKind::ExactlyOne),
        ("atLeastOne", RelationKind::AtLeastOne),
        ("conflicts", RelationKind::Conflicts),
        ("requires", RelationKind::Requires),
    ];
    let of_kind = |(key, kind)| {
        strings(&line[key]).map(move |paths| Relation { kind, paths: paths.split(' ').map(Rc::from).collect() })
    };
    kinds.into_iter().flat_map(of_kind).collect()
}

fn strings(json: &Json) -> impl Iterator<Item = &str> {
    json.as_array().into_iter().flatten().filter_map(Json::as_str)
}
