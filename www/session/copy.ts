// A deep copy that keeps classes, which `structuredClone` does not. It cannot see `#private` fields.

/** What is frozen counts as unchanging all the way down, and is shared. */
export function copyOf<Value>(value: Value, copies = new Map<object, unknown>()): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  if (!copies.has(value))
    copies.set(
      value,
      rebuild(value, (part) => copyOf(part, copies)),
    );
  return copies.get(value) as Value;
}

function rebuild(value: object, copy: (part: unknown) => unknown): object {
  if (Array.isArray(value)) return value.map(copy);
  if (value instanceof Set) return new Set(Array.from(value, copy));
  if (value instanceof Map) return new Map(Array.from(value, ([key, part]) => [copy(key), copy(part)]));
  const fields = Object.fromEntries(Object.entries(value).map(([name, part]) => [name, copy(part)]));
  return Object.assign(Object.create(Object.getPrototypeOf(value) as object | null) as object, fields);
}
