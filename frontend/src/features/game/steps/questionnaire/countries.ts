const LETTERS = Array.from({ length: 26 }, (_, place) => String.fromCharCode(65 + place));

/** Regions that the browser can name but that are no country: unions and test codes. */
const NOT_COUNTRIES = new Set(["EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"]);

/** Every country that the browser knows, named and sorted in the given language. */
export function countriesIn(language: string) {
  const names = new Intl.DisplayNames(language, { type: "region", fallback: "none" });
  const isCurrent = (code: string) => new Intl.Locale(`und-${code}`).region === code;
  return LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
    .flatMap((code) => {
      const name = names.of(code);
      return name && isCurrent(code) && !NOT_COUNTRIES.has(code) ? { code, name } : [];
    })
    .sort((one, other) => one.name.localeCompare(other.name, language));
}
