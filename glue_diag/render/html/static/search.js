// Finding rows by their id or by words, however their quotes and dashes were typed.

const LOOKALIKES = ["'‘’ʼ`´", '"“”„', "-‐‑–—−"];
// A script that is written without spaces has no edges of words.
const WORD_CHARACTER = "(?![\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}])[\\p{L}\\p{N}\\p{M}]";
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

function characterPattern(character) {
  if (character === " ") return "\\s+";
  const alike = LOOKALIKES.find((group) => group.includes(character));
  const forms = new Set(alike ?? [character, character.normalize("NFD")]);
  return forms.size > 1 ? `(?:${[...forms].map(literal).join("|")})` : literal(character);
}

function patternsFor(needle) {
  const characters = [...needle.normalize().replace(/\s+/g, " ")];
  const anywhere = characters.map(characterPattern).join("");
  const needsEdge = (character) => new RegExp(WORD_CHARACTER, "u").test(character);
  const before = needsEdge(characters[0]) ? `(?<!${WORD_CHARACTER})` : "";
  const after = needsEdge(characters.at(-1)) ? `(?!${WORD_CHARACTER})` : "";
  return [anywhere, before + anywhere + after].map((pattern) => new RegExp(pattern, "giu"));
}

// `has` tests a row, `words` is the pattern to mark, and `hasLonger` says that `inside` matters.
// Whole words are found, unless there are none, as while a word is being typed.
function searchFor({ text, inside }) {
  const needle = text.trim().replace(/^["“](.+)["”]$/, "$1");
  if (!needle) return { has: () => true };
  const lowerCased = needle.toLowerCase();
  const id = lowerCased.match(/^id[:\s]\s*(.+)/)?.[1];
  const hasId = (row, wanted) => data.ids[row].toLowerCase() === wanted;
  if (id && data.ids.some((_, row) => hasId(row, id))) return { has: (row) => hasId(row, id) };

  const columns = [...textColumns, ...data.models.map((model) => model.replies).filter(Boolean)];
  const [anywhere, whole] = patternsFor(needle);
  const inAny = data.strings.map((string) => string.search(anywhere) >= 0);
  const inWhole = data.strings.map((string, i) => inAny[i] && string.search(whole) >= 0);
  const occurs = (test) => columns.some((column) => column.some(test));
  const hasWhole = occurs((i) => inWhole[i]) || data.ids.some((_, row) => hasId(row, lowerCased));
  const [words, found] = hasWhole && !inside ? [whole, inWhole] : [anywhere, inAny];
  return {
    has: (row) => hasId(row, lowerCased) || columns.some((column) => found[column[row]]),
    words,
    hasLonger: hasWhole && occurs((i) => inAny[i] && !inWhole[i]),
  };
}

// A text as a list of text and <mark> elements.
function markMatches(text, words) {
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(words)) {
    parts.push(text.slice(done, match.index), el("mark", { class: "match" }, match[0]));
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}
