-- dialect: mysql
-- about: mysqldump writes a stand-in view first and the real one inside version comments
-- expect: shop.item.id -> shop.item_gross.id
-- expect: shop.item.price -> shop.item_gross.gross
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!50503 SET NAMES utf8mb4 */;
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET utf8mb4 */;
USE `shop`;
DROP TABLE IF EXISTS `item`;
CREATE TABLE `item` (
  `id` int unsigned NOT NULL AUTO_INCREMENT,
  `label` varchar(40) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `price` decimal(8,2) NOT NULL COMMENT 'net',
  PRIMARY KEY (`id`),
  KEY `by_label` (`label`(10))
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4;
LOCK TABLES `item` WRITE;
/*!40000 ALTER TABLE `item` DISABLE KEYS */;
INSERT INTO `item` VALUES (1,'it\'s; here',2.50),(2,NULL,4.00);
/*!40000 ALTER TABLE `item` ENABLE KEYS */;
UNLOCK TABLES;
/*!50001 CREATE VIEW `item_gross` AS SELECT
 1 AS `id`,
 1 AS `gross`*/;
/*!50001 DROP VIEW IF EXISTS `item_gross`*/;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `item_gross` AS select `item`.`id` AS `id`,(`item`.`price` * 1.2) AS `gross` from `item` */;
