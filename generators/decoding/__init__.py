"""The one decoding loop and the one PPLM. Needs only torch and transformers."""
