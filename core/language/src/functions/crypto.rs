//! Digests, UUIDs, password hashes and decryption.

use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use blowfish::Blowfish;
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::encoding::{from_base64, hex, into_text, to_base64, uuid_text};
use super::files::read;
use super::go::rsa::PrivateKey;
use super::support::{failure, invalid, shown, whole};
use super::{Host, Result};
use crate::source::Bytes;
use crate::value::{Type, Value};

/// The fuel for one round of bcrypt's key schedule.
const BCRYPT_ROUND: usize = 500;

crate::functions! {
    /// Gives the MD5 digest of a string in hexadecimal. It suits spotting changes, but not security.
    ///
    /// ```tofu
    /// > md5("tofu")
    /// "5df7f1701b778d03d57456afea567922"
    /// ```
    fn md5(
        /// The string, taken as UTF-8.
        text: &str,
    ) -> String {
        Ok(hex(&Md5::digest(text)))
    }

    /// Gives the SHA-1 digest of a string in hexadecimal. It suits spotting changes, but not security.
    ///
    /// ```tofu
    /// > sha1("tofu")
    /// "c5f99449e382ee7c034a4aa11822d65971054e79"
    /// ```
    fn sha1(
        /// The string, taken as UTF-8.
        text: &str,
    ) -> String {
        Ok(hex(&Sha1::digest(text)))
    }

    /// Gives the SHA-256 digest of a string in hexadecimal.
    ///
    /// ```tofu
    /// > substr(sha256("tofu"), 0, 16)
    /// "cc52e9ceb39eabd8"
    /// ```
    fn sha256(
        /// The string, taken as UTF-8.
        text: &str,
    ) -> String {
        Ok(hex(&Sha256::digest(text)))
    }

    /// Gives the SHA-512 digest of a string in hexadecimal.
    ///
    /// ```tofu
    /// > substr(sha512("tofu"), 0, 16)
    /// "25e8fd1453c8ad48"
    /// ```
    fn sha512(
        /// The string, taken as UTF-8.
        text: &str,
    ) -> String {
        Ok(hex(&Sha512::digest(text)))
    }

    /// Gives the SHA-256 digest of a string in Base64. This encodes the digest's bytes, not its hexadecimal form.
    ///
    /// ```tofu
    /// > base64sha256("tofu")
    /// "zFLpzrOeq9gDzjSrrONaWC+YadAIRK9hdAEgsPQr3IE="
    /// ```
    fn base64sha256(
        /// The string, taken as UTF-8.
        text: &str,
    ) -> String {
        Ok(to_base64(&Sha256::digest(text)))
    }

    /// Gives the SHA-512 digest of a string in Base64. This encodes the digest's bytes, not its hexadecimal form.
    ///
    /// ```tofu
    /// > substr(base64sha512("tofu"), 0, 16)
    /// "Jej9FFPIrUipFNvV"
    /// ```
    fn base64sha512(
        /// The string, taken as UTF-8.
        text: &str,
    ) -> String {
        Ok(to_base64(&Sha512::digest(text)))
    }

    /// Gives the MD5 digest of a file in hexadecimal. The file need not be text.
    ///
    /// ```tofu
    /// > filemd5("hello.txt") == md5("Hello\n")
    /// true
    /// ```
    fn filemd5[host](
        /// The file's path.
        path: &str,
    ) -> String {
        Ok(hex(&Md5::digest(content(path, host)?)))
    }

    /// Gives the SHA-1 digest of a file in hexadecimal. The file need not be text.
    ///
    /// ```tofu
    /// > filesha1("hello.txt") == sha1("Hello\n")
    /// true
    /// ```
    fn filesha1[host](
        /// The file's path.
        path: &str,
    ) -> String {
        Ok(hex(&Sha1::digest(content(path, host)?)))
    }

    /// Gives the SHA-256 digest of a file in hexadecimal. The file need not be text.
    ///
    /// ```tofu
    /// > filesha256("hello.txt") == sha256("Hello\n")
    /// true
    /// ```
    fn filesha256[host](
        /// The file's path.
        path: &str,
    ) -> String {
        Ok(hex(&Sha256::digest(content(path, host)?)))
    }

    /// Gives the SHA-512 digest of a file in hexadecimal. The file need not be text.
    ///
    /// ```tofu
    /// > filesha512("hello.txt") == sha512("Hello\n")
    /// true
    /// ```
    fn filesha512[host](
        /// The file's path.
        path: &str,
    ) -> String {
        Ok(hex(&Sha512::digest(content(path, host)?)))
    }

    /// Gives the SHA-256 digest of a file in Base64. The file need not be text.
    ///
    /// ```tofu
    /// > filebase64sha256("hello.txt") == base64sha256("Hello\n")
    /// true
    /// ```
    fn filebase64sha256[host](
        /// The file's path.
        path: &str,
    ) -> String {
        Ok(to_base64(&Sha256::digest(content(path, host)?)))
    }

    /// Gives the SHA-512 digest of a file in Base64. The file need not be text.
    ///
    /// ```tofu
    /// > filebase64sha512("hello.txt") == base64sha512("Hello\n")
    /// true
    /// ```
    fn filebase64sha512[host](
        /// The file's path.
        path: &str,
    ) -> String {
        Ok(to_base64(&Sha512::digest(content(path, host)?)))
    }

    /// Gives a random identifier. It is unknown until apply and new every time; `random_uuid` keeps one in state.
    ///
    /// ```tofu
    /// > length(uuid())
    /// 36
    /// ```
    fn uuid[host]() -> String [impure] {
        // OpenTofu sets no version bits.
        let mut bytes = [0; 16];
        host.random_bytes(&mut bytes);
        Ok(uuid_text(u128::from_be_bytes(bytes)))
    }

    /// Gives the version 5 UUID of a name, which is always the same for the same name and namespace.
    ///
    /// ```tofu
    /// > uuidv5("dns", "example.org")
    /// "aad03681-8b63-5304-89e0-8ca8f49461b5"
    /// ```
    fn uuidv5(
        /// `dns`, `url`, `oid`, `x500`, or any UUID.
        namespace: &str,
        /// The name within it.
        name: &str,
    ) -> String {
        let space = parse_namespace(namespace)
            .ok_or_else(|| failure(format!("{} is not `dns`, `url`, `oid`, `x500` or a UUID", shown(namespace))))?;
        let digest = Sha1::digest([&space.to_be_bytes(), name.as_bytes()].concat());
        let bits = digest[..16].iter().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        let (version, variant) = (76, 62);
        Ok(uuid_text(bits & !(0xf << version | 3 << variant) | 5 << version | 2 << variant))
    }

    /// Hashes a password with a random salt. It is unknown until apply and new every time, so it changes every plan.
    ///
    /// ```tofu
    /// > substr(bcrypt("hunter2", 4), 0, 7)
    /// "$2a$04$"
    /// ```
    fn bcrypt[host](
        /// At most 72 bytes.
        password: &str,
        /// From 4 to 31, and 10 unless given. Each step doubles the work.
        cost: &[Value] as Type::Number,
    ) -> String [impure]
    where cost = bcrypt_exponent(password, cost).map_or(0, |exponent| BCRYPT_ROUND.saturating_mul(1 << exponent)),
    {
        let cost = bcrypt_exponent(password, cost)?;
        let mut salt = [0; 16];
        host.random_bytes(&mut salt);
        Ok(bcrypt_hash(password, cost, salt))
    }

    /// Decrypts text that was encrypted with an RSA public key and PKCS #1 v1.5 padding.
    ///
    /// ```tofu
    /// > rsadecrypt(filebase64("secret.bin"), file("key.pem"))
    /// "open sesame"
    /// ```
    fn rsadecrypt(
        /// The encrypted bytes in Base64.
        ciphertext: &str,
        /// An RSA private key in PEM form, with no passphrase.
        key: &str,
    ) -> String
    where cost = PrivateKey::parse(key).map_or(0, |key| cost_of_rsa(key.bits())),
    {
        let bytes = from_base64(ciphertext).map_err(|why| invalid(0, why))?;
        let key = PrivateKey::parse(key)
            .ok_or_else(|| invalid(1, "it is not an unencrypted RSA private key in PEM form"))?;
        let plain = key.decrypt(&bytes).ok_or_else(|| failure("this key cannot decrypt the text"))?;
        into_text(plain)
    }
}

fn content(path: &str, host: &mut dyn Host) -> Result<Bytes> {
    Ok(read(path, host, failure)?.bytes.clone())
}

fn parse_namespace(text: &str) -> Option<u128> {
    // RFC 9562, section 6.6.
    let known = [("dns", 0), ("url", 1), ("oid", 2), ("x500", 4)].into_iter().find(|(name, _)| *name == text);
    if let Some((_, number)) = known {
        return Some(0x6ba7b810_9dad_11d1_80b4_00c04fd430c8 | number << 96);
    }
    let bare = match text.len() {
        45 if text.get(..9)?.eq_ignore_ascii_case("urn:uuid:") => &text[9..],
        // Meant for braces, which Go does not check.
        38 => text.get(1..37)?,
        32 | 36 => text,
        _ => return None,
    };
    let bits = u128::from_str_radix(&bare.replace('-', ""), 16).ok()?;
    [uuid_text(bits), hex(&bits.to_be_bytes())].contains(&bare.to_ascii_lowercase()).then_some(bits)
}

fn bcrypt_hash(password: &str, cost: u32, salt: [u8; 16]) -> String {
    let key = [password.as_bytes(), &[0]].concat();
    let mut cipher = Box::new(Blowfish::bc_init_state());
    cipher.salted_expand_key(&salt, &key);
    for _ in 0..1u32 << cost {
        cipher.bc_expand_key(&key);
        cipher.bc_expand_key(&salt);
    }
    let blocks = [[*b"Orph", *b"eanB"], [*b"ehol", *b"derS"], [*b"cryD", *b"oubt"]];
    let encrypt =
        |block: [[u8; 4]; 2]| (0..64).fold(block.map(u32::from_be_bytes), |halves, _| cipher.bc_encrypt(halves));
    let hash: Vec<u8> = blocks.into_iter().flat_map(encrypt).flat_map(u32::to_be_bytes).take(23).collect();
    let base64 = GeneralPurpose::new(&base64::alphabet::BCRYPT, NO_PAD);
    format!("$2a${cost:02}${}{}", base64.encode(salt), base64.encode(hash))
}

/// The power of two that gives `bcrypt` its number of rounds, or what is wrong with its arguments.
fn bcrypt_exponent(password: &str, cost: &[Value]) -> Result<u32> {
    let exponent = match cost.iter().map(whole).collect::<Vec<_>>()[..] {
        [] | [Some(..4)] => 10,
        [Some(cost @ ..32)] => cost as u32,
        _ => return Err(failure("it takes at most one cost, a whole number up to 31")),
    };
    if password.len() > 72 {
        return Err(failure("the password is longer than 72 bytes"));
    }
    Ok(exponent)
}

/// Raising to a power takes the cube of the key's length in 64-bit words.
fn cost_of_rsa(key_bits: usize) -> usize {
    (key_bits / u64::BITS as usize).saturating_pow(3)
}

/// An OpenSSH public key that has the form of a 2048-bit RSA key. Its modulus is only a run of hashes.
pub fn public_key_example() -> String {
    let mut key = b"\0\0\0\x07ssh-rsa\0\0\0\x03\x01\0\x01\0\0\x01\x01\0".to_vec();
    let mut modulus: Vec<u8> = (0..8_u8).flat_map(|part| Sha256::digest([part])).collect();
    (modulus[0], modulus[255]) = (modulus[0] | 0x80, modulus[255] | 1);
    key.append(&mut modulus);
    format!("ssh-rsa {} stand-in", super::encoding::to_base64(&key))
}

#[cfg(test)]
mod tests {
    /// The salt is random, so no recorded case can check the hash. This one is from the system's `crypt`.
    #[test]
    fn bcrypt_agrees_with_another_implementation() {
        assert_eq!(
            super::bcrypt_hash("hunter2", 4, [0; 16]),
            "$2a$04$......................kqsx/caaQ2ooGaGUPBIUMKYjFvRA7Wi"
        );
    }
}
