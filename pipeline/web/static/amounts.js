// Bet sizes as a person types them or slides to them. Amounts are chips.

const SHARES = { third: 1 / 3, half: 1 / 2, pot: 1, quarter: 1 / 4 };

// "1,000" is a thousand, and "2,5" is two and a half.
function number(text) {
  if (/^[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?$/.test(text)) return Number(text.replace(/[, ]/g, ""));
  if (/^[1-9]\d{0,2}([. ]\d{3})+,\d*$/.test(text)) return Number(text.replace(/[. ]/g, "").replace(",", "."));
  return /^(\d+[.,]?\d*|[.,]\d+)$/.test(text) ? Number(text.replace(",", ".")) : NaN;
}

// Big blinds, a share of the pot ("half", "2/3", "75%"), a multiple of the last bet ("3x"), or "all-in". Else NaN.
export function typedAmount(typed, { least, most, matched, pot_after_call }, bigBlind) {
  const text = typed.trim().toLowerCase().replace(/(?<=\S)\s*(bbs?|pot)$/, "");
  const ofPot = (share) => matched + share * pot_after_call;
  if (/^(all[- ]?in|max)$/.test(text)) return most;
  if (text === "min") return least;
  if (Object.hasOwn(SHARES, text)) return ofPot(SHARES[text]);
  if (/^\d+\/[1-9]\d*$/.test(text)) return ofPot(text.split("/").reduce((above, below) => above / below));
  if (text.endsWith("%")) return ofPot(number(text.slice(0, -1).trim()) / 100);
  const times = number(text.replace(/\s*[x×]$/, ""));
  if (/pot\s*$/i.test(typed)) return ofPot(times);
  return /[x×]$/.test(text) ? times * (matched || pot_after_call) : times * bigBlind;
}

// The slider's stops are round amounts about 12% apart, so that an arrow key always changes the bet.
export function sliderStops({ least, most }, bigBlind) {
  const stops = [least];
  while (stops.at(-1) < most) {
    const last = stops.at(-1);
    const step = bigBlind * (last < 10 * bigBlind ? 0.5 : last < 50 * bigBlind ? 1 : 5);
    stops.push(Math.min(Math.ceil(Math.ceil((1.1 * last) / step) * step), most));
  }
  return stops;
}
