// Definitions that no scan of this library covers, and a custom qualifier.
package shop.storage

import org.koin.core.annotation.Factory
import org.koin.core.annotation.Qualifier
import org.koin.core.annotation.Single
import shop.model.Clock

@Qualifier
annotation class Durable

interface Store

@Single // removed: shop.storage.Store
@Durable
class DiskStore(val clock: Clock) : Store

class Key

// The plugin writes a hint for this, and no scan in another project registers it.
@Factory
fun newKey() = Key()
