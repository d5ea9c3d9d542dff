// Call sites that the library leaves to the application.
package shop.screens

import org.koin.core.component.KoinComponent
import org.koin.core.component.get
import org.koin.core.qualifier.named
import shop.model.Ink
import shop.model.Mailer

class Contact : KoinComponent {
    val mailer = get<Mailer>()
    val ink = get<Ink>(named("red"))
}
