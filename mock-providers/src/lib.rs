//! Stand-ins for OpenTofu providers.
