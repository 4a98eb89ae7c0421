"""The running board: joins the inputs, the core and the outputs."""
