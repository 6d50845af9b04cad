//! Bytes as text, and their digests.

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, PAD};
use md5::Md5;
pub use planpad_language::functions::{hex, uuid_text};
use planpad_language::provider::World;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

/// As Go's decoders do, these take line breaks and unused bits that are not zero.
pub const BASE64: Base64 = Base64(GeneralPurpose::new(&STANDARD, PAD.with_decode_allow_trailing_bits(true)));
pub const BASE64_URL: Base64 = Base64(GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true)));

/// One variant of Base64: an alphabet, with or without padding.
pub struct Base64(GeneralPurpose);

impl Base64 {
    /// Encodes on one line.
    pub fn encode(&self, bytes: &[u8]) -> String {
        self.0.encode(bytes)
    }

    /// `None` if the text is not valid. Line breaks are skipped, as in Go.
    pub fn decode(&self, text: &str) -> Option<Vec<u8>> {
        self.0.decode(text.replace(['\r', '\n'], "")).ok()
    }
}

/// Random throughout, with no version.
pub fn random_uuid(world: &mut World) -> String {
    let mut bytes = [0; 16];
    world.random_bytes(&mut bytes);
    uuid_text(u128::from_be_bytes(bytes))
}

/// The raw digest, of 16 bytes.
pub fn md5(bytes: &[u8]) -> Vec<u8> {
    Md5::digest(bytes).to_vec()
}

/// The raw digest, of 20 bytes.
pub fn sha1(bytes: &[u8]) -> Vec<u8> {
    Sha1::digest(bytes).to_vec()
}

/// The raw digest, of 32 bytes.
pub fn sha256(bytes: &[u8]) -> Vec<u8> {
    Sha256::digest(bytes).to_vec()
}

/// The raw digest, of 64 bytes.
pub fn sha512(bytes: &[u8]) -> Vec<u8> {
    Sha512::digest(bytes).to_vec()
}

/// MD5, SHA-1, SHA-256 and SHA-512 in hexadecimal, then the last two in Base64.
pub fn checksums(bytes: &[u8]) -> [String; 6] {
    let (short, long) = (sha256(bytes), sha512(bytes));
    [hex(&md5(bytes)), hex(&sha1(bytes)), hex(&short), hex(&long), BASE64.encode(&short), BASE64.encode(&long)]
}
