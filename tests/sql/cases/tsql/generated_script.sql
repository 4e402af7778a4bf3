-- dialect: tsql
-- about: what SSMS writes under Generate Scripts
-- expect: dbo.Order Details.OrderID -> dbo.LineTotals.OrderID
-- expect: dbo.Order Details.UnitPrice -> dbo.LineTotals.Total
-- expect: dbo.Order Details.Quantity -> dbo.LineTotals.Total
USE [Trading]
GO
/****** Object:  Table [dbo].[Order Details]    Script Date: 3/1/2024 9:00:00 AM ******/
SET ANSI_NULLS ON
GO
SET QUOTED_IDENTIFIER ON
GO
CREATE TABLE [dbo].[Order Details](
	[OrderID] [int] IDENTITY(1,1) NOT FOR REPLICATION NOT NULL,
	[UnitPrice] [money] NOT NULL,
	[Quantity] [smallint] NOT NULL,
	[Note] [nvarchar](max) NULL,
 CONSTRAINT [PK_Order_Details] PRIMARY KEY CLUSTERED
(
	[OrderID] ASC
)WITH (PAD_INDEX = OFF, STATISTICS_NORECOMPUTE = OFF, IGNORE_DUP_KEY = OFF, ALLOW_ROW_LOCKS = ON) ON [PRIMARY]
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
GO
ALTER TABLE [dbo].[Order Details] ADD  CONSTRAINT [DF_Quantity]  DEFAULT ((1)) FOR [Quantity]
GO
ALTER TABLE [dbo].[Order Details]  WITH NOCHECK ADD  CONSTRAINT [CK_Quantity] CHECK  (([Quantity]>(0)))
GO
ALTER TABLE [dbo].[Order Details] CHECK CONSTRAINT [CK_Quantity]
GO
IF NOT EXISTS (SELECT * FROM sys.views WHERE object_id = OBJECT_ID(N'[dbo].[LineTotals]'))
EXEC dbo.sp_executesql @statement = N'CREATE VIEW [dbo].[LineTotals] AS
SELECT d.OrderID, CONVERT(money, UnitPrice * Quantity) AS Total FROM [dbo].[Order Details] d'
GO
EXEC sys.sp_addextendedproperty @name=N'MS_Description', @value=N'Lines' , @level0type=N'SCHEMA',@level0name=N'dbo', @level1type=N'TABLE',@level1name=N'Order Details'
GO
