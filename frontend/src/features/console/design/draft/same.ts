export const isRecord = (value: unknown): value is Record<string, unknown> =>
  !!value && typeof value === "object" && !Array.isArray(value);

/** Equal, whatever the order of keys, and whether or not a null or `{}` is spelled out. */
export function same(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, index) => same(item, other[index]));
  const [a, b] = [one ?? {}, other ?? {}];
  return (
    isRecord(a) && isRecord(b) && Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]))
  );
}
