// A generator that waits for input would put off `return` until more came.

/** `open` is given a signal that is raised when the generator is told to end, and must then stop waiting. */
export function closable<Item>(open: (closed: AbortSignal) => AsyncGenerator<Item, void>): AsyncGenerator<Item, void> {
  const closer = new AbortController();
  const items = open(closer.signal);
  const [finish, fail] = [items.return.bind(items), items.throw.bind(items)];
  items.return = (value) => {
    closer.abort();
    return finish(value);
  };
  items.throw = (error) => {
    closer.abort();
    return fail(error);
  };
  return items;
}
