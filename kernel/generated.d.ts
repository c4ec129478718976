// The build makes these, in `scripts/powers.js`.
declare const LEAST_POWER_OF_TEN: i32;
declare const POWERS_OF_TEN: usize;
