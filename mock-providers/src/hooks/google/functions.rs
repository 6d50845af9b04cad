//! The functions under `provider::google::`, which pick parts out of ids and links.

use planpad_language::functions::{CallError, Result};

planpad_language::functions! {
    /// Gives the location in an id or a link.
    ///
    /// ```tofu
    /// > provider::google::location_from_id("projects/shop/locations/europe-west1/services/web")
    /// "europe-west1"
    /// ```
    fn location_from_id(
        /// It must hold `locations/NAME/`.
        id: &str,
    ) -> String [nullable] {
        after(id, "locations/")
    }

    /// Gives the last part of an id or a link.
    ///
    /// ```tofu
    /// > provider::google::name_from_id("projects/shop/global/networks/main")
    /// "main"
    /// ```
    fn name_from_id(
        /// It must end in `/NAME`.
        id: &str,
    ) -> String [nullable] {
        let name = id.rsplit_once('/').map(|(_, name)| name).filter(|name| !name.is_empty());
        name.map(str::to_owned).ok_or_else(|| CallError::Argument(0, "an id that ends in `/NAME` is needed".into()))
    }

    /// Gives the project in an id or a link.
    ///
    /// ```tofu
    /// > provider::google::project_from_id("projects/shop/global/networks/main")
    /// "shop"
    /// ```
    fn project_from_id(
        /// It must hold `projects/NAME/`.
        id: &str,
    ) -> String [nullable] {
        after(id, "projects/")
    }

    /// Gives the region in an id or a link.
    ///
    /// ```tofu
    /// > provider::google::region_from_id("projects/shop/regions/europe-west1/subnetworks/web")
    /// "europe-west1"
    /// ```
    fn region_from_id(
        /// It must hold `regions/NAME/`.
        id: &str,
    ) -> String [nullable] {
        after(id, "regions/")
    }

    /// Gives the region that a zone lies in.
    ///
    /// ```tofu
    /// > provider::google::region_from_zone("europe-west1-b")
    /// "europe-west1"
    /// ```
    fn region_from_zone(
        /// A region, a dash and a letter.
        zone: &str,
    ) -> String [nullable] {
        let region = zone.rsplit_once('-').filter(|(_, letter)| letter.len() == 1).map(|(region, _)| region.to_owned());
        region.ok_or_else(|| CallError::Argument(0, "a zone such as `europe-west1-b` is needed".into()))
    }

    /// Gives the zone in an id or a link.
    ///
    /// ```tofu
    /// > provider::google::zone_from_id("projects/shop/zones/europe-west1-b/disks/data")
    /// "europe-west1-b"
    /// ```
    fn zone_from_id(
        /// It must hold `zones/NAME/`.
        id: &str,
    ) -> String [nullable] {
        after(id, "zones/")
    }
}

/// The first segment that follows `collection` and is not the last.
fn after(id: &str, collection: &str) -> Result<String> {
    let mut segments = id.split(collection).skip(1).filter_map(|rest| Some(rest.split_once('/')?.0));
    let found = segments.find(|segment| !segment.is_empty()).map(str::to_owned);
    found.ok_or_else(|| CallError::Argument(0, format!("an id that holds `{collection}NAME/` is needed")))
}
