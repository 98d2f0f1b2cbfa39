export function sum(amounts) {
  return amounts.reduce((total, cents) => total + cents, 0);
}
