// Marking the words in which two sentences differ.

// Scripts written without spaces go character by character.
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}\\u200c\\u200d])`;
const TOKEN = new RegExp(`${LETTER}+(?:['’]${LETTER}+)*|\\S[\\p{M}\\u200d\\ufe0f]*`, "gu");
const LARGEST_DIFF = 250_000;

// Each sentence as a list of text and <mark> elements.
function markDifferences(first, second) {
  const [a, b] = [first, second].map((sentence) => [...sentence.matchAll(TOKEN)]);
  if (a.length * b.length > LARGEST_DIFF) return [[first], [second]];
  const [inA, inB] = commonTokens(...[a, b].map((tokens) => tokens.map((t) => t[0].toLowerCase())));
  // Between unrelated sentences, marks would cover everything and show nothing.
  if (inA.size < 0.25 * Math.min(a.length, b.length)) return [[first], [second]];
  return [marked(first, a, inA), marked(second, b, inB)];
}

// The positions, in each list, of a longest common subsequence.
function commonTokens(a, b) {
  const length = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      length[i][j] = a[i] === b[j] ? length[i + 1][j + 1] + 1 : Math.max(length[i + 1][j], length[i][j + 1]);
    }
  }
  const [inA, inB] = [new Set(), new Set()];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) {
      inA.add(i++);
      inB.add(j++);
    } else if (length[i + 1][j] >= length[i][j + 1]) i++;
    else j++;
  }
  return [inA, inB];
}

function marked(sentence, tokens, common) {
  const parts = [];
  let done = 0;
  for (let i = 0; i < tokens.length; i++) {
    if (common.has(i)) continue;
    const start = tokens[i].index;
    while (i + 1 < tokens.length && !common.has(i + 1)) i++;
    const end = tokens[i].index + tokens[i][0].length;
    parts.push(sentence.slice(done, start), el("mark", {}, sentence.slice(start, end)));
    done = end;
  }
  return [...parts, sentence.slice(done)];
}
