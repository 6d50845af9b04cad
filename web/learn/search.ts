// Finds and groups the entries of the gallery and the function reference.

/**
 * The items that have every word of the query. `fieldsOf` gives an item's texts, most telling first, and an item
 * ranks by the first of them that has each word. One whose first text is the query itself leads.
 */
export function search<T>(items: readonly T[], query: string, fieldsOf: (item: T) => string[]): T[] {
  const words = query.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  const ranked = items.flatMap((item) => {
    const fields = fieldsOf(item).map((field) => field.toLowerCase());
    const places = words.map((word) => fields.findIndex((field) => field.includes(word)));
    const rank = fields[0] === words.join(" ") ? -1 : places.reduce((sum, place) => sum + place, 0);
    return places.includes(-1) ? [] : [{ item, rank }];
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/** In the order in which the groups first appear. */
export function grouped<T extends { group: string }>(items: readonly T[]): [group: string, members: T[]][] {
  const groups = [...new Set(items.map(({ group }) => group))];
  return groups.map((group) => [group, items.filter((item) => item.group === group)]);
}
