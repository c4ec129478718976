// The steps by which the kernel puts a nested value together, from the levels of its leaves.
import { BEGIN_KEY, END_KEY, END_ROW, GO_ON, NULL_IF_ABSENT, REPEAT } from "../../../core/rows/column-layout.js";
import { SKIP_IF_ABSENT, TAKE_VALUE } from "../../../core/rows/column-layout.js";
import type { Field } from "./schema.js";

export interface Step {
  literal: string;
  action: number;
  field: Field;
  /** The place of another step. */
  target: number;
}

export function stepsOf(column: Field): Step[] {
  const steps: Step[] = [];
  let literal = "";
  const add = (action: number, field: Field, target = 0) => {
    steps.push({ literal, action, field, target });
    literal = "";
    return steps[steps.length - 1];
  };
  /** A step that is gone to must not write what belongs before it. */
  const here = () => {
    if (literal) add(GO_ON, column);
    return steps.length;
  };

  const addField = (field: Field) => {
    if (field.element.repetition_type === "REPEATED") addItems("[]", field, addValue);
    else if (field.element.repetition_type === "REQUIRED") addValue(field);
    else {
      const test = add(NULL_IF_ABSENT, field);
      addValue(field);
      test.target = here();
    }
  };

  const addValue = (field: Field) => {
    const { children, element } = field;
    const [inner] = children;
    const isWrapper = children.length === 1 && inner.element.repetition_type === "REPEATED";
    const name = isWrapper ? (element.logical_type?.type ?? element.converted_type) : undefined;
    if (children.length === 0) add(TAKE_VALUE, field);
    else if (name?.startsWith("MAP") && inner.children.length === 2) addItems("{}", inner, addPair);
    else if (name !== "LIST") addMembers(field);
    else addItems("[]", inner, isItem(inner, element.name) ? addValue : addOnlyChild);
  };

  const addOnlyChild = ({ children }: Field) => {
    addField(children[0]);
  };

  const addMembers = ({ children }: Field) => {
    children.forEach((child, place) => {
      literal += `${place === 0 ? "{" : ","}${JSON.stringify(child.element.name)}:`;
      addField(child);
    });
    literal += "}";
  };

  const addPair = ({ children: [key, value] }: Field) => {
    const begin = add(BEGIN_KEY, key);
    addField(key);
    begin.target = steps.length;
    add(END_KEY, key);
    literal += ":";
    addField(value);
  };

  const addItems = ([open, close]: string, field: Field, addItem: (field: Field) => void) => {
    literal += open;
    const test = add(SKIP_IF_ABSENT, field);
    const first = here();
    addItem(field);
    add(REPEAT, field, first);
    test.target = here();
    literal += close;
  };

  addField(column);
  add(END_ROW, column);
  return steps;
}

/** Of a list's repeated field. Older writers have no group around each item, and these are the format's rules to tell that. */
function isItem({ children, element }: Field, list: string): boolean {
  if (children.length !== 1 || children[0].element.repetition_type === "REPEATED") return true;
  return element.name === "array" || element.name === `${list}_tuple`;
}
