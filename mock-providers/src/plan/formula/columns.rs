//! Compares the columns of two BigQuery tables, each a JSON list.

use planpad_language::value::json::Json;

/// The order of columns, aliases of types and stated defaults make no difference.
pub fn are_same(stored: &Json, written: &Json) -> bool {
    let has_partner = |column: &Json| named(written, column).is_some_and(|partner| is_same_column(column, partner));
    !written.is_object() && list(stored).len() == list(written).len() && list(stored).iter().all(has_partner)
}

/// Whether the table can be altered in place. `can_drop` is false of an external table, and inside a record.
pub fn can_become(stored: &Json, written: &Json, can_drop: bool) -> bool {
    let added: Vec<_> = list(written).iter().filter(|column| named(stored, column).is_none()).collect();
    let is_kept = |column: &Json| match named(written, column) {
        // Dropping one column and adding another looks like a renaming, which would lose its data.
        None => can_drop && added.is_empty(),
        Some(partner) => {
            let modes = (mode(column), mode(partner));
            type_of(column) == type_of(partner)
                && (modes.0 == modes.1 || modes.0 == "REQUIRED" && modes.1 == "NULLABLE")
                && can_become(&column["fields"], &partner["fields"], false)
        }
    };
    added.iter().all(|column| column["mode"] != "REQUIRED") && list(stored).iter().all(is_kept)
}

fn is_same_column(stored: &Json, written: &Json) -> bool {
    let is_blank = |value: &Json| value.is_null() || value == "";
    let mut keys = [stored, written].into_iter().filter_map(Json::as_object).flat_map(|column| column.keys());
    keys.all(|key| {
        let (old, new) = (&stored[key], &written[key]);
        old == new
            || match key.as_str() {
                "mode" => mode(stored) == mode(written),
                "type" => type_of(stored) == type_of(written),
                "fields" => are_same(old, new),
                "description" => is_blank(old) && is_blank(new),
                "collation" => new.is_null() || is_blank(old) && is_blank(new),
                "policyTags" => list(&old["names"]).is_empty() && list(&new["names"]).is_empty(),
                _ => false,
            }
    })
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn named<'a>(columns: &'a Json, like: &Json) -> Option<&'a Json> {
    list(columns).iter().find(|column| column["name"] == like["name"])
}

fn mode(column: &Json) -> String {
    column["mode"].as_str().unwrap_or("NULLABLE").to_uppercase()
}

fn type_of(column: &Json) -> String {
    let name = column["type"].as_str().unwrap_or_default().to_uppercase();
    let aliases = [("INT64", "INTEGER"), ("FLOAT64", "FLOAT"), ("BOOL", "BOOLEAN")];
    aliases.into_iter().find(|(alias, _)| *alias == name).map_or(name, |(_, usual)| usual.to_owned())
}
