// Formats numbers, times and API identifiers for display.

const INTEGER_FORMAT = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const COMPACT_FORMAT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const LIST_FORMAT = new Intl.ListFormat("en-GB");
const DATE_TIME_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const SECONDS_PER_UNIT = { d: 86_400, h: 3600, min: 60, s: 1 };
const MAX_LISTED_NAMES = 5;

export const formatNumber = INTEGER_FORMAT.format;
/** @param {number} fraction */
export const formatPercent = (fraction) => `${Math.round(fraction * 100)}%`;
/** @param {string} timestamp */
export const formatDateTime = (timestamp) => DATE_TIME_FORMAT.format(new Date(timestamp));
/**
 * @param {number} count
 * @param {string} singular
 * @param {string} [plural]
 */
export const formatCount = (count, singular, plural = `${singular}s`) =>
  `${formatNumber(count)} ${count === 1 ? singular : plural}`;
/** @param {string} text */
export const capitalizeText = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {string} text */
export const formatSentence = (text) => capitalizeText(text) + (/[.?!]$/.test(text) ? "" : ".");

/**
 * Converts "heavy_infantry" to "heavy infantry".
 * @param {string} identifier
 */
export const formatIdentifier = (identifier) => identifier.replaceAll("_", " ");
/**
 * Converts "heavy_infantry" to "Heavy infantry".
 * @param {string} identifier
 */
export const formatTitle = (identifier) => capitalizeText(formatIdentifier(identifier));

/**
 * Formats a number of men, prefixed with "≈" if it is an estimate.
 * @param {number} count
 * @param {boolean} [isExact]
 */
export const formatMen = (count, isExact = true) => (isExact ? "" : "≈") + formatNumber(count);
/**
 * @param {number} count
 * @param {boolean} isExact
 */
export const formatMenCompact = (count, isExact) => (isExact ? "" : "≈") + COMPACT_FORMAT.format(count);

/** @param {string[]} names */
export function formatList(names) {
  const omittedCount = names.length - MAX_LISTED_NAMES;
  return LIST_FORMAT.format(
    omittedCount > 1 ? [...names.slice(0, MAX_LISTED_NAMES), `${formatNumber(omittedCount)} more`] : names,
  );
}

/**
 * Formats a duration in its largest non-zero unit and the next smaller one, such as "2 h 5 min".
 * @param {number} seconds
 */
export function formatDuration(seconds) {
  let remainingSeconds = Math.ceil(seconds);
  const parts = Object.entries(SECONDS_PER_UNIT).map(([unit, unitSeconds]) => {
    const count = Math.floor(remainingSeconds / unitSeconds);
    remainingSeconds -= count * unitSeconds;
    return count && `${count} ${unit}`;
  });
  const firstIndex = parts.findIndex(Boolean);
  return parts
    .slice(firstIndex, firstIndex + 2)
    .filter(Boolean)
    .join(" ");
}

/**
 * Returns a predicate for items whose name or key contains `searchText`, ignoring case and accents.
 * @param {string} searchText
 * @returns {(item: {name: string, key: string}) => boolean}
 */
export function createSearchPredicate(searchText) {
  /** @param {string} text */
  const normalizeText = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const normalizedSearch = normalizeText(searchText.trim());
  return ({ name, key }) => !normalizedSearch || normalizeText(`${name}\n${key}`).includes(normalizedSearch);
}
