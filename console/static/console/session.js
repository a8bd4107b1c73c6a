// Token storage. Each tab keeps its token in sessionStorage, so two tabs can be signed in as different users. A new tab
// starts with the most recent token, from localStorage.

const TOKEN_STORAGE_KEY = "realmwar-token";

export function loadToken() {
  const token = sessionStorage.getItem(TOKEN_STORAGE_KEY) ?? localStorage.getItem(TOKEN_STORAGE_KEY);
  if (token) sessionStorage.setItem(TOKEN_STORAGE_KEY, token);
  return token;
}

/** @param {string} token */
export function saveToken(token) {
  sessionStorage.setItem(TOKEN_STORAGE_KEY, token);
  localStorage.setItem(TOKEN_STORAGE_KEY, token);
}

export function clearToken() {
  if (localStorage.getItem(TOKEN_STORAGE_KEY) === loadToken()) localStorage.removeItem(TOKEN_STORAGE_KEY);
  // Store "" instead of removing the item; otherwise loadToken would fall back to another tab's token.
  sessionStorage.setItem(TOKEN_STORAGE_KEY, "");
}
