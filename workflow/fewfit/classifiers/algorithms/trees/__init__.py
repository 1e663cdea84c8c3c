"""C4.5, CART, the random forest and the alternating decision tree."""
