// The fields that mean something though no option names them. One that is missing here would be overlooked in JSON whose keys
// keep changing. Names such as i1 and c2 are told by `kernel/decode/keys.ts`.

/** In an expression it means the time, where no field has this name. */
export const TIME_FIELD = "time";
export const PORT_FIELD = "port";
export const VALUE_FIELD = "value";
export const CONTROLS_FIELD = "controls";

export const IMPLICIT_FIELDS = [TIME_FIELD, PORT_FIELD, VALUE_FIELD, CONTROLS_FIELD];
