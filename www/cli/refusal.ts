/** The command cannot go on, through no fault in its arguments: a port is taken, or a server is not fit to use. */
export class Refusal extends Error {}
