import { sum } from '@shop/money';

export function total(items) {
  return sum(items.map(({ cents }) => cents));
}
